import type { Tree } from 'cladence';
import type { Interval } from '../format.js';
import { yieldToEventLoop } from '../scheduling.js';

/** Node coordinates. Tips take rows 0, 1, … in file order, and a clade is a contiguous range of nodes and of rows. */
export interface Layout {
  tree: Tree;
  /** False where lengths are missing, and the tree is drawn as a cladogram. */
  hasLengths: boolean;
  /** From the root. */
  depth: Float64Array;
  /** The depth of the clade's farthest tip. */
  maxDepth: Float64Array;
  row: Float64Array;
  firstRow: Int32Array;
  tips: Int32Array;
  lastChild: Int32Array;
  /** The first node after the clade. */
  end: Int32Array;
  maxLabelLength: number;
  /** By node, for a dated tree. They are drawn as bars. */
  ageIntervals?: readonly Interval[] | undefined;
}

/** Returns `values[index]` for an `index` that is known to be in range. */
export const getEntry = (values: ArrayLike<number>, index: number) => values[index] as number;

const nodesPerTask = 40_000;

export async function computeLayout(tree: Tree, ageIntervals?: readonly Interval[]): Promise<Layout> {
  const { parents, lengths } = tree;
  const count = parents.length;
  // The caller's task has just rendered the view.
  if (count > nodesPerTask) await yieldToEventLoop();
  // The first access decodes every label, which needs a task of its own.
  const { labels } = tree;
  if (count > nodesPerTask) await yieldToEventLoop();
  const [depth, maxDepth, row] = [new Float64Array(count), new Float64Array(count), new Float64Array(count)];
  const [firstRow, tips] = [new Int32Array(count), new Int32Array(count)];
  const [lastChild, end] = [new Int32Array(count), new Int32Array(count)];
  let [deepest, rows, maxLabelLength] = [0, 0, 0];
  for (let node = 0; node < count; node++) {
    if (node % nodesPerTask === nodesPerTask - 1) await yieldToEventLoop();
    if (node > 0) depth[node] = getEntry(depth, getEntry(parents, node)) + Math.max(getEntry(lengths, node), 0);
    deepest = Math.max(deepest, getEntry(depth, node));
    maxLabelLength = Math.max(maxLabelLength, labels[node]?.length ?? 0);
    firstRow[node] = rows;
    if (parents[node + 1] !== node) rows++;
  }
  const hasLengths = deepest > 0;
  if (!hasLengths) depth.fill(0);
  for (let node = count - 1; node >= 0; node--) {
    if (node % nodesPerTask === nodesPerTask - 1) await yieldToEventLoop();
    const last = getEntry(lastChild, node);
    if (last === 0) {
      tips[node] = 1;
      row[node] = getEntry(firstRow, node);
      end[node] = node + 1;
    } else {
      row[node] = (getEntry(row, node + 1) + getEntry(row, last)) / 2;
      end[node] = getEntry(end, last);
    }
    maxDepth[node] = Math.max(getEntry(maxDepth, node), getEntry(depth, node));
    if (node === 0) break;
    const parent = getEntry(parents, node);
    if (lastChild[parent] === 0) lastChild[parent] = node;
    tips[parent] = getEntry(tips, parent) + getEntry(tips, node);
    maxDepth[parent] = Math.max(getEntry(maxDepth, parent), getEntry(maxDepth, node));
  }
  if (!hasLengths) {
    // The square root keeps both the deep splits and the shallow ones apart.
    const height = Math.sqrt(rows - 1) || 1;
    for (let node = 0; node < count; node++) depth[node] = height - Math.sqrt(getEntry(tips, node) - 1);
    maxDepth.fill(height);
  }
  return { tree, hasLengths, depth, maxDepth, row, firstRow, tips, lastChild, end, maxLabelLength, ageIntervals };
}

export function getCladeTipLabels({ tree, firstRow, tips }: Layout, node: number): string[] {
  return tree.tipLabels.slice(getEntry(firstRow, node), getEntry(firstRow, node) + getEntry(tips, node));
}

export interface SearchResult {
  /** Nodes with a word that starts with the query come first. */
  nodes: number[];
  /** The matches at the start of a word, or all matches if there are none. */
  bestNodes: number[];
}

/** Searches the labels for `query`, ignoring case. A space and an underscore match each other. */
export function findNodes(tree: Tree, query: string): SearchResult {
  const source = query
    .trim()
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')
    .replace(/[ _]/g, '[ _]');
  if (!source) return { nodes: [], bestNodes: [] };
  const [anywhere, atWordStart] = [new RegExp(source, 'iu'), new RegExp(`(?<!\\p{L})${source}`, 'iu')];
  const [wordMatches, otherMatches]: [number[], number[]] = [[], []];
  tree.labels.forEach((label, node) => {
    if (anywhere.test(label)) (atWordStart.test(label) ? wordMatches : otherMatches).push(node);
  });
  return { nodes: wordMatches.concat(otherMatches), bestNodes: wordMatches.length > 0 ? wordMatches : otherMatches };
}

/** Returns the most recent common ancestor of `nodes`, which are in increasing order. */
export function findCommonAncestor({ tree, end }: Layout, nodes: readonly number[]): number {
  let ancestor = nodes[0] ?? 0;
  while (getEntry(end, ancestor) <= (nodes.at(-1) ?? 0)) ancestor = getEntry(tree.parents, ancestor);
  return ancestor;
}
