import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { csvParse } from 'd3-dsv';
import { afterAll, expect } from 'vitest';
import { projectRoot } from '../../js/scripts/shell.js';
import manifest from '../../package.json' with { type: 'json' };
import { runProcess } from '../support/process.js';

export const directory = mkdtempSync(join(tmpdir(), 'cladence-cli-'));
afterAll(() => rmSync(directory, { recursive: true }));

export const saveFile = (name, content) => writeFileSync(join(directory, name), content);

export const commandText = `"${process.execPath}" "${join(projectRoot, 'dist', 'cli.js')}"`;

/** Runs a line of Bash, in which `cladence` is the built command. */
export const runShell = (line, input) =>
  runProcess('bash', ['-o', 'pipefail', '-c', `cladence() { ${commandText} "$@"; }; ${line}`], {
    cwd: directory,
    input,
  });

/** Runs a command that must succeed, and returns its standard output and standard error. */
export async function runCommand(args, input) {
  const { status, stdout, stderr } = await runShell(`cladence ${args}`, input);
  expect(status, stderr).toBe(0);
  return { stdout, stderr };
}

export const getOutput = async (args, input) => (await runCommand(args, input)).stdout;
export const getCsv = async (args, input) => csvParse(await getOutput(`${args} --csv`, input));

/** Returns the JSON result without its version, which every command must record. */
export async function getJson(args, input) {
  const { version, ...result } = JSON.parse(await getOutput(`${args} --json`, input));
  expect(version).toBe(manifest.version);
  return result;
}

export const getColumn = (rows, name) => rows.map((row) => Number(row[name]));

/** A failure prints nothing but one line with its cause. */
export async function expectFailure(args, status, cause) {
  const { stderr, ...others } = await runShell(`cladence ${args}`);
  expect(stderr).toMatch(cause);
  expect(stderr).toMatch(/^cladence: .+ \[[a-z-]+\]\n$/);
  expect(others).toEqual({ status, stdout: '' });
}

/** Returns a result of the library as `--json` encodes it. */
export const encodeJson = (result) =>
  JSON.parse(
    JSON.stringify(result, (_, value) => {
      if (value instanceof Float64Array) return [...value];
      return value === Infinity || value === -Infinity ? String(value) : value;
    }),
  );
