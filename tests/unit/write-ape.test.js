// Skipped unless the Rscript on the PATH has ape.
import { spawnSync } from 'node:child_process';
import { mkdtempDisposableSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { api } from '../support/api.js';
import { getSharedPath, hasShared, readSharedData } from '../support/shared.js';

const runR = (code, ...args) => spawnSync('Rscript', ['-e', code, ...args], { encoding: 'utf8', maxBuffer: 1e8 });
const hasApe = runR('library(ape)').status === 0;

// Prints a line for each tip of each tree: the file, the label and the depth. read.tree keeps a label's quotes.
const printTips = String.raw`
for (file in commandArgs(TRUE)[-1]) {
  trees <- if (endsWith(file, "nexus")) ape::read.nexus(file) else ape::read.tree(file)
  if (inherits(trees, "phylo")) trees <- list(trees)
  for (index in seq_along(trees)) {
    tree <- trees[[index]]
    depths <- if (is.null(tree$edge.length) || anyNA(tree$edge.length)) NaN else ape::node.depth.edgelength(tree)[seq_along(tree$tip.label)]
    writeLines(paste(basename(file), index, sub("^'(.*)'$", "\\1", tree$tip.label), depths, sep = "|"))
  }
}`;

const sources = {
  posterior:
    "[&lnP=-1] [&R] (('A/duck/1-2':[&rate=1]1,'B c':1)[&a={1,2}]:1.5,C_d:2.5);((C_d:1,'B c':1):1,'A/duck/1-2':2);",
  taxonomy: "((A:1,B:1)'97:f__Alpha; g__Beta':1,C:2);",
  clades: '((A:1,B:1)95:1e-7,C:2);((D:1,E:1):1,(F:1,G:3):1);',
  ...Object.fromEntries(
    hasShared
      ? readdirSync(getSharedPath('data', 'dialects')).map((name) => [name, readSharedData(`dialects/${name}`)])
      : [],
  ),
};

function listTipDepths(fileName, tree, index) {
  const depths = [tree.lengths.subarray(1).includes(Number.NaN) ? Number.NaN : 0];
  for (let node = 1; node < tree.parents.length; node++) depths[node] = depths[tree.parents[node]] + tree.lengths[node];
  return depths.flatMap((depth, node) =>
    tree.isTip(node)
      ? [[`${fileName}|${index + 1}|${tree.labels[node]}`, Number.isNaN(depth) ? depth : expect.closeTo(depth, 9)]]
      : [],
  );
}

test.skipIf(!hasApe).each([
  ['nexus', true],
  ['newick', false],
])('ape reads written %s with the same names and lengths', (format, annotations) => {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'cladence-ape-'));
  const expected = [];
  const paths = Object.entries(sources).map(([name, source]) => {
    const { trees } = api.readTrees(source);
    const fileName = `${name}.${format}`;
    expected.push(...trees.flatMap((tree, index) => listTipDepths(fileName, tree, index)));
    writeFileSync(join(directory.path, fileName), api.writeTrees(trees, { format, annotations }));
    return join(directory.path, fileName);
  });
  writeFileSync(join(directory.path, 'tips.R'), printTips);
  const { stdout, stderr } = runR('source(commandArgs(TRUE)[1])', join(directory.path, 'tips.R'), ...paths);
  expect(stderr).toBe('');
  const actual = [...stdout.matchAll(/^(.*)\|(.*)$/gm)].map(([, key, depth]) => [key, Number(depth)]);
  expect(Object.fromEntries(actual)).toEqual(Object.fromEntries(expected));
});
