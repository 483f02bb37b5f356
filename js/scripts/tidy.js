import { execFile } from 'node:child_process';
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { projectRoot, run } from './shell.js';
import { clangTidy, googleTest, toolchainEnv } from './toolchain.js';

/** @param {string} program @param {string[]} args */
const execute = (program, args) => promisify(execFile)(program, args, { cwd: projectRoot, env: toolchainEnv });

/** Returns one set of flags for every file, as a precompiled header requires. They follow CMakeLists.txt. */
async function getCompilerFlags() {
  const sysroot = join((await execute('em-config', ['CACHE'])).stdout.trim(), 'sysroot');
  const libraries = [join(sysroot, 'include', 'compat'), 'build/cmake/libraries', join(googleTest.prefix, 'include')];
  return [
    ...['--target=wasm32-unknown-emscripten', `--sysroot=${sysroot}`, '-std=c++23', '-msimd128', '-fwasm-exceptions'],
    ...['-DFMT_USE_LOCALE=0', '-DEIGEN_NO_IO', '-DNDEBUG', `-I${join(projectRoot, 'cpp')}`],
    ...libraries.map((directory) => `-isystem${directory}`),
  ];
}

/** Precompiles the standard headers that cpp/ includes, since parsing them takes longer than the checks. */
function precompileStandardHeaders(/** @type {string[]} */ flags) {
  const sources = globSync(join(projectRoot, 'cpp', '**', '*.{cpp,hpp}'));
  const includes = new Set(sources.flatMap((file) => readFileSync(file, 'utf8').match(/^#include <\w+>/gm) ?? []));
  const header = join(projectRoot, 'build', 'standard-headers.hpp');
  writeFileSync(header, [...includes].join('\n'));
  const clang = join(clangTidy.prefix, 'bin', 'clang-22');
  run(clang, [...flags, '-xc++-header', '-fpch-instantiate-templates', header, '-o', `${header}.pch`]);
  return `${header}.pch`;
}

/** Runs clang-tidy on `files` in parallel, and sets a failing exit code on any finding. @param {string[]} files */
export async function runClangTidy(files) {
  clangTidy.install();
  googleTest.install();
  const flags = await getCompilerFlags();
  flags.push('-include-pch', precompileStandardHeaders(flags));
  const queue = files.values();
  const processQueue = async () => {
    for (const file of queue) {
      await execute(join(clangTidy.prefix, 'bin', 'clang-tidy'), ['--quiet', file, '--', ...flags]).catch((error) => {
        console.error(error.stdout || error.message);
        process.exitCode = 1;
      });
    }
  };
  await Promise.all(Array.from({ length: availableParallelism() }, processQueue));
}
