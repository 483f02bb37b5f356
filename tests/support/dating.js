// Simulated molecular trees with known node ages, for the tests and the study of `dateTree`.
import { createCaterpillarText } from './trees.js';

const processes = {
  complete: { model: 'birth-death', parameters: { lambda: 1, mu: 0.5 } },
  sparse: { model: 'birth-death', parameters: { lambda: 1, mu: 0.5 }, sampling: { scheme: 'uniform', fraction: 0.01 } },
};

/** Returns a tree in substitutions, 0.3 from root to tip on average, and its nodes' true ages, with the root's at 1. */
export function simulateMolecularTree(api, { tips, shape = 'complete', clock, seed }) {
  const { trees } =
    shape === 'caterpillar'
      ? api.readTrees(createCaterpillarText(tips))
      : api.simulate({ ...processes[shape], tips, seed });
  const dated = api.rescale(trees[0], { height: 1 });
  const [tree] = api.simulateRates(dated, { rate: 0.3, ...clock, seed: seed + 1e9 }).trees;
  return { tree, trueAges: computeAges(dated) };
}

/** The age of each node of an ultrametric tree. */
export function computeAges({ parents, lengths }) {
  const ages = new Float64Array(parents.length);
  for (let node = parents.length - 1; node > 0; node--) ages[parents[node]] = ages[node] + lengths[node];
  return ages;
}

export const listInternalNodes = (tree) => [...tree.parents.keys()].filter((node) => !tree.isTip(node));

/** The tip labels of each node's clade, in file order. */
export function listCladeTips(tree) {
  const clades = tree.labels.map((label, node) => (tree.isTip(node) ? [label] : []));
  for (let node = clades.length - 1; node > 0; node--) clades[tree.parents[node]].unshift(...clades[node]);
  return clades;
}

/** Calibrates `count` random nodes. Each range spans 20% of the true age, which lies anywhere within it. */
export function drawCalibrations(tree, trueAges, count, random) {
  const nodes = listInternalNodes(tree);
  const clades = listCladeTips(tree);
  return Array.from({ length: count }, () => {
    const node = nodes[Math.floor(random() * nodes.length)];
    const min = trueAges[node] * (1 - 0.2 * random());
    return { tips: [clades[node][0], clades[node].at(-1)], min, max: min + 0.2 * trueAges[node] };
  });
}
