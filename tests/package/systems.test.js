// The build's choice of compiler, on simulated systems.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runProcess } from '../support/process.js';

/** Runs the build with a PATH that holds only a mock `micromamba`, which fails, and a mock `emcc` of `emccVersion`. */
async function runBuild({ platform, arch, emccVersion }) {
  const directory = mkdtempSync(join(tmpdir(), 'cladence-system-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const writeMock = (name, command) => writeFileSync(join(directory, name), `#!/bin/sh\n${command}\n`, { mode: 0o755 });
  writeMock('micromamba', '[ "$1" = --version ]');
  if (emccVersion) writeMock('emcc', `echo ${emccVersion}`);
  const script = `Object.defineProperties(process, ${JSON.stringify({ platform: { value: platform }, arch: { value: arch } })});
    Object.assign(process.env, ${JSON.stringify({ PATH: directory, XDG_CACHE_HOME: directory, npm_lifecycle_event: 'prepare' })});
    await import('./js/scripts/build.js');`;
  return runProcess(process.execPath, ['--input-type=module', '-e', script]);
}

test.each([
  [{ platform: 'win32', arch: 'x64' }, /^Cladence builds on Linux and macOS\. .*WSL\.\n$/],
  [{ platform: 'linux', arch: 'arm64' }, /^Building Cladence on linux arm64 needs Emscripten .* on the PATH\.\n$/],
  [{ platform: 'linux', arch: 'arm64', emccVersion: '3.1.69' }, /^.* needs Emscripten 4\.0\.9 or later .*\n$/],
])('%o is refused in one line', async (system, message) => {
  expect(await runBuild(system)).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(message) });
});

test.each([
  [{ platform: 'linux', arch: 'x64' }, true],
  [{ platform: 'linux', arch: 'x64', emccVersion: '3.1.69' }, true],
  [{ platform: 'linux', arch: 'x64', emccVersion: '4.0.15' }, false],
  [{ platform: 'linux', arch: 'arm64', emccVersion: '5.0.0' }, false],
])('%o installs Emscripten: %s', async (system, installsEmscripten) => {
  const { stderr } = await runBuild(system);
  expect(stderr).toMatch(/^Installing into .*eigen=/);
  expect(stderr.includes('emscripten=')).toBe(installsEmscripten);
});
