import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { projectRoot } from '../../js/scripts/shell.js';

/** Runs `program` until it exits. One that hangs is killed before the test times out, and has no status. */
export async function runProcess(program, args, { input = '', cwd = projectRoot } = {}) {
  const child = spawn(program, args, { cwd, timeout: 800_000 });
  // A program that fails early never reads its input.
  child.stdin.on('error', () => {}).end(input);
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { status, stdout, stderr };
}
