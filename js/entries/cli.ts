#!/usr/bin/env node
import { main } from '../cli/main.js';
import { writeDiagnostic } from '../cli/terminal.js';

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may stop early.
  if (error.code === 'EPIPE') process.exit(0);
  writeDiagnostic(`Could not write the result (${error.message}).`);
  process.exit(1);
});

// A closed standard error must not prevent the result from being written.
process.stderr.on('error', () => {});

process.exitCode = await main(process.argv.slice(2));
