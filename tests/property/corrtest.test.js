import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import {
  createRandom,
  formatNewick,
  formatUnrootedNewick,
  listNodes,
  listTips,
  randomShape,
  shuffleItems,
} from '../support/shapes.js';

const lengthKinds = {
  continuous: (random) => random,
  // Few distinct values, so that many rates are exactly tied.
  rounded: (random) => () => Math.ceil(3 * random()) / 10,
  withZeros: (random) => () => (random() < 0.03 ? 0 : Math.ceil(20 * random()) / 100),
};

const cases = fc
  .record({
    seed: fc.nat(),
    tips: fc.integer({ min: 60, max: 200 }),
    polytomies: fc.constantFrom(0, 0.25),
    kind: fc.constantFrom(...Object.keys(lengthKinds)),
  })
  .map(({ seed, tips, polytomies, kind }) => {
    const random = createRandom(seed);
    return { random, shape: randomShape(tips, random, { polytomies, length: lengthKinds[kind](random) }) };
  });

const checkProperty = (predicate) => fc.assert(fc.property(cases, predicate), { seed: 5, numRuns: 150 });

const shuffleChildren = (node, random) => ({
  ...node,
  children: shuffleItems(node.children, random).map((child) => shuffleChildren(child, random)),
});

const scaleLengths = (node, factor) => ({
  ...node,
  length: node.length * factor,
  children: node.children.map((child) => scaleLengths(child, factor)),
});

/** The same unrooted tree, written from another internal node. */
function rerootShape(target, node, above = []) {
  if (node === target) return { ...node, children: [...node.children, ...above] };
  const next = node.children.find((child) => listNodes(child).includes(target));
  const rest = [...node.children.filter((child) => child !== next), ...above];
  return rerootShape(target, next, [{ label: '', length: next.length, children: rest }]);
}

function runCorrTest(text, options) {
  const tree = parseTree(text);
  const { score, features, rates, pValue, rateVariation } = api.corrTest(tree, options);
  const tipRates = [...rates].filter((_, node) => tree.isTip(node));
  const nu = [rateVariation.nu, ...rateVariation.interval].map((value) => value.toPrecision(5));
  return { score, features, pValue, nu, tipRates: tipRates.map((rate) => rate.toPrecision(7)).sort() };
}

test('rotating children changes neither the score, the rates, ν nor the seeded P-value', async () => {
  await checkProperty(({ shape, random }) => {
    const options = { replicates: 20, seed: 1 };
    expect(runCorrTest(formatNewick(shuffleChildren(shape, random)), options)).toEqual(
      runCorrTest(formatNewick(shape), options),
    );
  });
});

test('rescaling changes nothing, so exact ties stay ties', async () => {
  await checkProperty(({ shape, random }) => {
    expect(runCorrTest(formatNewick(scaleLengths(shape, 10 ** (40 * random() - 20))))).toEqual(
      runCorrTest(formatNewick(shape)),
    );
  });
});

test('an outgroup gives the ingroup’s answer wherever the file has its root', async () => {
  await checkProperty(({ shape, random }) => {
    const outgroupShape = randomShape(1 + Math.floor(4 * random()), random);
    for (const tip of listTips(outgroupShape)) tip.label += '_out';
    const whole = { label: '', length: 0, children: [shape, outgroupShape] };
    const splits = listNodes(whole).filter(({ children }) => children.length > 0);
    const text = formatUnrootedNewick(shuffleChildren(rerootShape(shuffleItems(splits, random)[0], whole), random));
    const { tipRates, ...answer } = runCorrTest(text, { outgroup: listTips(outgroupShape).map(({ label }) => label) });
    const expected = runCorrTest(formatNewick(shape));
    expect({ ...answer, tipRates: tipRates.slice(0, -listTips(outgroupShape).length) }).toEqual(expected);
  });
});

test('single-child nodes and tip names change nothing', async () => {
  const addUnaryNodesAndRename = (node, random) => {
    const copy = {
      ...node,
      label: node.label && `x${random()}`,
      children: node.children.map((child) => addUnaryNodesAndRename(child, random)),
    };
    if (random() < 0.7) return copy;
    return { label: '', length: 0.3 * node.length, children: [{ ...copy, length: 0.7 * node.length }] };
  };
  await checkProperty(({ shape, random }) => {
    expect(runCorrTest(formatNewick(addUnaryNodesAndRename(shape, random)))).toEqual(runCorrTest(formatNewick(shape)));
  });
});
