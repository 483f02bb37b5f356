import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot, run } from './shell.js';
import { installToolchain, toolchain, toolchainEnv } from './toolchain.js';

/**
 * Builds build/`name` with CMake. It is configured afresh if its cache lacks any of `variables`.
 * @param {string} name
 * @param {Record<string, string>} variables
 * @param {string[]} launcher A program that runs the configuration step.
 */
export function buildWithCmake(name, variables, launcher = []) {
  installToolchain();
  const buildDirectory = join(projectRoot, 'build', name);
  const entries = Object.entries({ ...variables, LIBRARY_HEADERS: join(toolchain, 'include') });
  const isConfigured = existsSync(join(buildDirectory, 'build.ninja'));
  const cache = isConfigured ? readFileSync(join(buildDirectory, 'CMakeCache.txt'), 'utf8') : '';
  if (!entries.every(([, value]) => cache.includes(`=${value}\n`))) {
    const definitions = entries.map(([variable, value]) => `-D${variable}=${value}`);
    const [program = 'cmake', ...args] = [...launcher, 'cmake'];
    run(program, [...args, '--fresh', '-S', '.', '-B', buildDirectory, '-G', 'Ninja', ...definitions], toolchainEnv);
  }
  run('cmake', ['--build', buildDirectory], toolchainEnv);
}

/** Compiles cpp/ to build/cladence.wasm and its loader. */
export function compileCore() {
  buildWithCmake('cmake', { CMAKE_BUILD_TYPE: 'Release' }, ['emcmake']);
}
