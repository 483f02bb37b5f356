// The conda-forge environments that hold the compiler, the C++ libraries and the development tools.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { exitWithError, run } from './shell.js';

const emscriptenVersion = '4.0.9';
const emscriptenPackages = [`emscripten=${emscriptenVersion}`, 'nodejs=26'];
// Emscripten's package pins binaryen 117, which lacks a flag that -O3 passes.
const emscriptenOverrides = ['binaryen=121'];
const commonPackages = [
  'eigen=5.0.1',
  'libboost-headers=1.91',
  'fast_float=8.1',
  'fmt=12.2',
  'cmake=4.4',
  'ninja=1.13',
  'clang-tools=21',
  'clang-format=21',
];
const systemsWithPackagedEmscripten = ['linux x64', 'darwin x64', 'darwin arm64'];

/**
 * Creates or adds to an environment, from conda-forge alone.
 * @param {'create' | 'install'} command
 * @param {string} prefix
 * @param {string[]} args
 */
export function runConda(command, prefix, args) {
  const conda = ['micromamba', 'mamba', 'conda'].find((name) => spawnSync(name, ['--version']).status === 0);
  if (!conda) exitWithError('Building Cladence needs micromamba, mamba or conda on the PATH.');
  console.error(`Installing into ${prefix}, once: ${args.join(' ')}`);
  mkdirSync(dirname(prefix), { recursive: true });
  const channels = ['--override-channels', '--channel', 'conda-forge'];
  run(conda, [command, '--yes', '--quiet', '--prefix', prefix, ...channels, ...args]);
}

/**
 * Describes an environment in the user's cache directory, whose path changes with its packages.
 * @param {string} name
 * @param {string[]} packages
 * @param {string[]} overrides Installed afterwards, ignoring the version constraints of `packages`.
 */
export function defineEnvironment(name, packages, overrides = []) {
  const hash = createHash('sha256').update([...packages, ...overrides].join());
  const cacheDirectory = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
  const prefix = join(cacheDirectory, 'cladence', `${name}-${hash.digest('hex').slice(0, 8)}`);
  const stampFile = join(prefix, 'installed');
  const install = () => {
    if (existsSync(stampFile)) return;
    rmSync(prefix, { recursive: true, force: true });
    runConda('create', prefix, packages);
    if (overrides.length > 0) runConda('install', prefix, ['--no-deps', ...overrides]);
    writeFileSync(stampFile, '');
  };
  return { prefix, install };
}

/** Returns whether the PATH has an Emscripten of `emscriptenVersion` or later. */
function hasEmscriptenOnPath() {
  const { status, stdout } = spawnSync('emcc', ['-dumpversion'], { encoding: 'utf8' });
  return status === 0 && stdout.trim().localeCompare(emscriptenVersion, 'en', { numeric: true }) >= 0;
}

const usesOwnEmscripten = hasEmscriptenOnPath();
const environment = usesOwnEmscripten
  ? defineEnvironment('toolchain', commonPackages)
  : defineEnvironment('toolchain', [...emscriptenPackages, ...commonPackages], emscriptenOverrides);

export const toolchain = environment.prefix;

export const toolchainEnv = {
  ...process.env,
  // conda-forge's Emscripten finds its clang through this variable.
  ...(!usesOwnEmscripten && { CONDA_PREFIX: toolchain }),
  PATH: `${join(toolchain, 'bin')}${delimiter}${process.env.PATH}`,
};

export function checkSystem() {
  if (process.platform === 'win32') exitWithError('Cladence builds on Linux and macOS. On Windows, build it in WSL.');
  const system = `${process.platform} ${process.arch}`;
  if (usesOwnEmscripten || systemsWithPackagedEmscripten.includes(system)) return;
  exitWithError(`Building Cladence on ${system} needs Emscripten ${emscriptenVersion} or later on the PATH.`);
}

export const installToolchain = environment.install;

// Separate, so that building the package does not install them.
export const googleTest = defineEnvironment('gtest', ['gtest=1.18']);
// Emscripten's package pins clang at 21, whose clang-tidy also runs every check on the system headers.
export const clangTidy = defineEnvironment('clang-tidy', ['clang-tools=22', 'clang-22']);
