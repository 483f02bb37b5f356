// Builds cpp/tests with GCC under ASan and UBSan, and runs it. Arguments, such as --gtest_filter, go to GoogleTest.
import { join } from 'node:path';
import { buildWithCmake } from './compile.js';
import { run } from './shell.js';
import { googleTest } from './toolchain.js';

if (process.platform === 'linux') {
  googleTest.install();
  buildWithCmake('native', { GTest_DIR: join(googleTest.prefix, 'lib', 'cmake', 'GTest') });
  const env = { UBSAN_OPTIONS: 'print_stacktrace=1', ...process.env };
  run(join('build', 'native', 'cladence_tests'), ['--gtest_brief', ...process.argv.slice(2)], env);
} else {
  console.error('Skipped the native tests, which need Linux.');
}
