// Formats, lints and type-checks, after a build. `--write` only formats; `--quick` skips clang-tidy,
// and naming .cpp files limits it to those.
import { globSync } from 'node:fs';
import { projectRoot, run } from './shell.js';
import { runClangTidy } from './tidy.js';
import { toolchainEnv } from './toolchain.js';

const cppFiles = globSync('{cpp,tests}/**/*.{cpp,hpp}', { cwd: projectRoot });
if (process.argv.includes('--write')) {
  run('clang-format', ['-i', ...cppFiles], toolchainEnv);
  run('npx', ['biome', 'check', '--write']);
} else {
  run('clang-format', ['--dry-run', '--Werror', ...cppFiles], toolchainEnv);
  run('npx', ['biome', 'ci', '--error-on-warnings', '--colors=off']);
  run('npx', ['tsc']);
  const isSource = (/** @type {string} */ file) => file.endsWith('.cpp');
  const namedFiles = process.argv.filter(isSource);
  if (!process.argv.includes('--quick'))
    await runClangTidy(namedFiles.length > 0 ? namedFiles : cppFiles.filter(isSource));
}
