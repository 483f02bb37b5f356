// Fuzzes the reader natively under AddressSanitizer and UBSan. Arguments go to libFuzzer; CXX names a clang that has it.
import { globSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot, run } from '../../js/scripts/shell.js';

const outputDirectory = join('build', 'fuzz');
const corpus = join(outputDirectory, 'corpus');
const program = join(outputDirectory, 'reader');
mkdirSync(join(projectRoot, corpus), { recursive: true });

const sources = globSync('cpp/{support,tree,io}/*.cpp', { cwd: projectRoot });
const sanitizers = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all', '-D_GLIBCXX_ASSERTIONS'];
const headers = ['-Icpp', `-isystem${join('build', 'cmake', 'libraries')}`, '-DFMT_USE_LOCALE=0'];
const compile = ['-std=c++23', '-O1', '-g', ...sanitizers, ...headers, join('tests', 'fuzz', 'reader.cpp'), ...sources];
run(process.env.CXX || 'clang++', [...compile, '-o', program]);

const settings = ['-max_total_time=1200', '-max_len=1024', '-timeout=10', '-print_final_stats=1'];
run(program, [
  ...settings,
  `-artifact_prefix=${outputDirectory}/`,
  ...process.argv.slice(2),
  corpus,
  join('tests', 'fuzz', 'seeds'),
]);
