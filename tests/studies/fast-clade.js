// Pure-birth trees in which one clade speciates faster than the rest.
import { parseTree } from '../support/api.js';
import { createRandom } from '../support/shapes.js';

const backgroundRate = 0.1;

/** Grows a tree until just before its tip count exceeds `tips`. One lineage turns fast when there are `tips / 5`. */
function growTree(tips, factor, random) {
  const root = { start: 0, end: 0, children: [{ start: 0 }, { start: 0 }] };
  const slow = [...root.children];
  const fast = [];
  const removeRandom = (lineages) => lineages.splice(Math.floor(random() * lineages.length), 1)[0];
  for (let time = 0; ;) {
    if (fast.length === 0 && slow.length >= tips / 5) fast.push(removeRandom(slow));
    const weight = slow.length + factor * fast.length;
    time -= Math.log1p(-random()) / (backgroundRate * weight);
    if (slow.length + fast.length >= tips) return { root, present: time, fast };
    const lineages = random() * weight < slow.length ? slow : fast;
    const parent = Object.assign(removeRandom(lineages), { end: time, children: [{ start: time }, { start: time }] });
    lineages.push(...parent.children);
  }
}

/**
 * Simulates a tree of `tips` tips with speciation 0.1, except in one clade, of at least a fifth of the tips, where it is
 * `factor` times that. `shiftNode` is that clade's crown, and `tipRates` are the true rates in the order of `tipLabels`.
 */
export function simulateFastCladeTree({ tips = 200, factor = 4, seed = 1 } = {}) {
  const random = createRandom(seed);
  let grown = growTree(tips, factor, random);
  while (grown.fast.length < tips / 5) grown = growTree(tips, factor, random);

  const fastTips = new Set(grown.fast);
  const tipRates = [];
  let nodeCount = 0;
  let shiftNode;
  const visit = (lineage) => {
    const node = nodeCount++;
    const length = (lineage.end ?? grown.present) - lineage.start;
    if (!lineage.children) {
      tipRates.push(backgroundRate * (fastTips.has(lineage) ? factor : 1));
      return { text: `t${tipRates.length}:${length}`, fastCount: Number(fastTips.has(lineage)) };
    }
    const [left, right] = lineage.children.map(visit);
    const fastCount = left.fastCount + right.fastCount;
    if (fastCount === fastTips.size) shiftNode ??= node;
    return { text: `(${left.text},${right.text})${node > 0 ? `:${length}` : ';'}`, fastCount };
  };
  const tree = parseTree(visit(grown.root).text);
  return { tree, shiftNode, tipRates };
}
