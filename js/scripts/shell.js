import { spawnSync } from 'node:child_process';
import { join } from 'node:path';

export const projectRoot = join(import.meta.dirname, '..', '..');

/** @param {string} message @returns {never} */
export function exitWithError(message, exitCode = 1) {
  console.error(message);
  process.exit(exitCode);
}

/**
 * Runs `program` in the project's root, and exits if it fails.
 * Its output goes to standard error, so that the output of `npm pack --json` stays valid JSON.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function run(program, args, env = process.env) {
  const { status, error } = spawnSync(program, args, { cwd: projectRoot, env, stdio: ['ignore', 2, 2] });
  if (status !== 0) exitWithError(`${program} failed${error ? `: ${error.message}` : ''}`, status ?? 1);
}
