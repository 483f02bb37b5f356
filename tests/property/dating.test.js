import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { computeAges, listCladeTips, listInternalNodes } from '../support/dating.js';
import { createRandom, formatNewick, randomShape, shuffleItems } from '../support/shapes.js';

const lengthKinds = {
  continuous: (random) => random,
  tied: (random) => () => Math.ceil(2 * random()),
  withZeros: (random) => () => Math.floor(4 * random()) / 100,
  withPlaceholders: (random) => () => Math.max(1e-6, Math.floor(4 * random()) / 100),
  extreme: (random) => () => 10 ** (-4 * random()),
};

/** Bounds around ages that fit the topology but not the lengths, so that they are compatible and need stretching. */
function drawCompatibleCalibrations(tree, count, random) {
  const ages = [100];
  for (let node = 1; node < tree.parents.length; node++) ages[node] = ages[tree.parents[node]] * random() ** 0.5;
  const clades = listCladeTips(tree);
  const nodes = listInternalNodes(tree);
  return Array.from({ length: count }, () => {
    const node = nodes[Math.floor(random() * nodes.length)];
    const [min, max] = [ages[node] * (1 - 0.3 * random()), ages[node] * (1 + 0.3 * random())];
    const kinds = [{ min }, { max }, { min, max }, { min: ages[node], max: ages[node] }];
    return { tips: clades[node], ...kinds[Math.floor(4 * random())] };
  });
}

const cases = fc
  .record({
    seed: fc.nat(),
    tips: fc.integer({ min: 2, max: 60 }),
    polytomies: fc.constantFrom(0, 0.3),
    kind: fc.constantFrom(...Object.keys(lengthKinds)),
    calibrationCount: fc.nat(10),
    sites: fc.constantFrom(undefined, 100),
  })
  .map(({ seed, tips, polytomies, kind, calibrationCount, sites }) => {
    const random = createRandom(seed);
    const shape = randomShape(tips, random, { polytomies, length: lengthKinds[kind](random) });
    shape.children[0].length ||= 0.01;
    const tree = parseTree(formatNewick(shape));
    const calibrations = drawCompatibleCalibrations(tree, calibrationCount, random);
    return { random, shape, tree, options: { calibrations, sites, replicates: 39, seed } };
  });

const checkProperty = (predicate) => fc.assert(fc.property(cases, predicate), { seed: 1, numRuns: 300 });

test('the tree and its samples are ultrametric, have positive lengths and satisfy every calibration', async () => {
  await checkProperty(({ tree, options }) => {
    const dating = api.dateTree(tree, { ...options, samples: 5 });
    const { ages, intervals, calibratedNodes } = dating;
    expect(dating.tree.parents).toEqual(tree.parents);
    expect(intervals.filter(([lower, upper], node) => !(lower <= ages[node] && ages[node] <= upper))).toEqual([]);
    for (const [index, { min = 0, max = Infinity }] of options.calibrations.entries()) {
      expect(intervals[calibratedNodes[index]][0]).toBeGreaterThanOrEqual(min);
      expect(intervals[calibratedNodes[index]][1]).toBeLessThanOrEqual(max);
    }
    for (const dated of [dating.tree, ...dating.sampleTrees]) {
      const treeAges = computeAges(dated);
      const isInvalid = (length, node) => {
        const parentAge = treeAges[dated.parents[node]];
        return node > 0 && !(length > 0 && Math.abs(length + treeAges[node] - parentAge) < 1e-12 * parentAge);
      };
      expect([...dated.lengths].filter(isInvalid)).toEqual([]);
      const isViolated = ({ min = 0, max = Infinity }, index) => {
        const age = treeAges[calibratedNodes[index]];
        return age < min * (1 - 1e-12) || age > max * (1 + 1e-12);
      };
      expect(options.calibrations.filter(isViolated)).toEqual([]);
    }
  });
});

function indexByClade({ tree, ages, intervals, rates }) {
  const entries = listCladeTips(tree).map((tips, node) => [
    tips.toSorted(),
    [ages[node], intervals[node], rates[node]],
  ]);
  return Object.fromEntries(entries);
}

test('the order of children and of calibrations changes no bit', async () => {
  const shuffleChildren = (node, random) => ({
    ...node,
    children: shuffleItems(node.children, random).map((child) => shuffleChildren(child, random)),
  });
  await checkProperty(({ shape, tree, options, random }) => {
    const other = parseTree(formatNewick(shuffleChildren(shape, random)));
    const calibrations = shuffleItems(options.calibrations, random);
    expect(indexByClade(api.dateTree(other, { ...options, calibrations }))).toEqual(
      indexByClade(api.dateTree(tree, options)),
    );
  });
});

test('ages are in the unit of the calibrations, whatever the unit of length', async () => {
  await checkProperty(({ tree, options }) => {
    const factor = options.calibrations.length > 0 ? 1e6 : 1;
    const calibrations = options.calibrations.map(({ tips, min, max }) => ({
      tips,
      min: min && min * factor,
      max: max && max * factor,
    }));
    const { ages } = api.dateTree(api.rescale(tree, { factor: 1e-5 }), { calibrations, replicates: 39 });
    const expected = api.dateTree(tree, { ...options, sites: undefined }).ages;
    expect(
      [...ages].filter((age, node) => !(Math.abs(age / factor - expected[node]) <= 1e-9 * expected[node])),
    ).toEqual([]);
  });
});
