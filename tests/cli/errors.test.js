import { test } from 'vitest';
import { expectFailure, saveFile } from './command.js';
import './fixtures.js';

saveFile('bad.nwk', '((A,B);');
saveFile('sample.nwk', '(((A:1,B:1):1,C:2):1,(D:1,E:1):2);'.repeat(3));

test.each([
  ['', 2, /Name a command/],
  ['constructor', 2, /"constructor" is not a command/],
  ['fit tree.nwk', 2, /Give a --model: yule, /],
  ['fit tree.nwk --modle yule', 2, /Unknown option '--modle'/],
  ['fit tree.nwk --model yule --model critical', 2, /--model: it is given twice/],
  ['fit tree.nwk --model yule --json --csv', 2, /--json or --csv/],
  ['fit tree.nwk --model yule --stem-age old', 2, /--stem-age: "old" is not a number/],
  ['fit tree.nwk --model yule --stem-age 0.1', 2, /^cladence: --stem-age is 0.1, which is younger/],
  ['fit tree.nwk --model yule --sampling uniform:0,8', 2, /--sampling: "8" is not/],
  ['fit tree.nwk --model yule --sampling uniform:80', 2, /^cladence: --sampling \(fraction\) must be above 0/],
  ['fit tree.nwk --model yule --sampling stratified:80', 2, /stratified:SPECIES@AGE/],
  ['fit tree.nwk --model episodic --shift-ages 1,0', 2, /^cladence: --shift-ages \(entry 2\) must be a number above 0/],
  ['fit tree.nwk --model yule --workers 0', 2, /--workers must be/],
  ['beta tree.nwk --level 95', 2, /--level must be between 0 and 1/],
  ['bootstrap tree.nwk --model coxian --replicates 1e7 --table rows', 2, /--table must be one of estimates/],
  ['bootstrap tree.nwk --fit tree.nwk', 2, /tree.nwk: This is not the output of cladence fit/],
  ...['bootstrap', 'adequacy', 'ratio-test', 'profile', 'curves'].map((name) => [
    `${name} tree.nwk --fit fit.json --rescale 10`,
    2,
    /fit.*(data|trees)/,
  ]),
  ['simulate --fit fit.json --tips 9 --mode asymmetric', 2, /--mode does not apply with --fit/],
  ['summarize absent.nwk', 1, /absent.nwk: no such file/],
  ['summarize .', 1, /directory/],
  ['summarize', 1, /standard input: .*no tree/],
  ['summarize tree.nwk bad.nwk', 1, /bad.nwk: Line 1, column \d.*\[syntax\]/],
  ['summarize tree.nwk --keep-outgroup', 2, /--keep-outgroup needs --outgroup/],
  ['summarize tree.nwk --tolerance 0.1', 2, /--tolerance needs --make-ultrametric/],
  ['edit tree.nwk --format phylip', 2, /--format must be newick or nexus/],
  ['fit molecular.nwk --model yule', 1, /--drop-extinct for fossils, cladence date for .* or --make-ultrametric/],
  ['beta sample.nwk', 1, /Use --per-tree, or set --independent/],
  ['bootstrap sample.nwk --model yule', 1, /Use cladence \w+ --per-tree, or set --independent/],
  ['date sample.nwk', 2, /takes one tree, and the input has 3/],
])('"%s" fails with status %i and one line', expectFailure);

test.each([
  ["summarize tree.nwk --drop '`dropTips`'", /"`dropTips`"/],
  ["summarize '`dropTips`.nwk'", /^cladence: `dropTips`.nwk: no such file/],
])("the user's text in the message of %s is unchanged", (args, message) => expectFailure(args, 1, message));
