// Trees as a command's output, and their nodes as rows.
import type { Tree, Trees } from '../entries/shared.js';
import { createOptionValueError } from '../options/parse.js';
import { createTextFlag, type FlagValues, requireAtMostOne } from './flags.js';
import type { Row } from './formats.js';
import { api } from './library.js';
import { createProgressOptions } from './terminal.js';

export const formatFlags = {
  format: createTextFlag('NAME', 'newick (default), or nexus, which keeps names and annotations'),
};

/** Returns the format of `--format`, which must be one of `formats`. */
export function getTreeFormat(values: FlagValues, formats = ['newick', 'nexus']): 'newick' | 'nexus' {
  for (const key of ['json', 'csv', 'table']) requireAtMostOne(values, 'format', key);
  const format = (values.format ?? formats[0]) as 'newick' | 'nexus';
  if (formats.includes(format)) return format;
  throw createOptionValueError('format', format, `must be ${formats.join(' or ')}, not "${format}".`);
}

/** Newick is written without comments, which many programs misread. */
export const formatTrees = (trees: Trees, format: 'newick' | 'nexus') =>
  api.writeTrees(trees, { format, annotations: format === 'nexus', ...createProgressOptions('Writing') });

export const listNewick = async (trees: Trees) => (await formatTrees(trees, 'newick')).trimEnd().split('\n');

/** Identifies each node by its index and parent, and by two tips of which it is the most recent common ancestor. */
export function describeNodes(tree: Tree): Row[] {
  const { parents, labels } = tree;
  const tipCounts = Array.from(parents, (_, node): number => (tree.isTip(node) ? 1 : 0));
  const firstTips = Array.from(parents.keys());
  const lastTips = [...firstTips];
  // In pre-order, a reverse pass completes each child before its parent.
  for (let node = parents.length - 1; node > 0; node--) {
    const parent = parents[node] as number;
    if (tipCounts[parent] === 0) lastTips[parent] = lastTips[node] as number;
    firstTips[parent] = firstTips[node] as number;
    tipCounts[parent] = (tipCounts[parent] as number) + (tipCounts[node] as number);
  }
  return Array.from(parents, (parent, node) => ({
    node,
    parent: parent < 0 ? null : parent,
    label: labels[node],
    tipCount: tipCounts[node],
    tip1: labels[firstTips[node] as number],
    tip2: labels[lastTips[node] as number],
  }));
}
