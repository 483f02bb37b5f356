import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { datedModels, extinctionModel, simulateTree, waitingTimeModels } from '../support/models.js';
import { datedNestings } from '../support/nestings.js';

const source = fc.constantFrom(...datedModels.filter(({ model }) => model !== 'episodic'), waitingTimeModels[2]);

const anyTree = fc
  .record({ truth: source, tips: fc.integer({ min: 8, max: 120 }), seed: fc.nat() })
  .map(({ truth, ...size }) => simulateTree({ ...truth, ...size, ...(truth.phases ? {} : { age: 4 }) }));

function mirrorTree(tree) {
  const below = Array.from(tree.parents, () => []);
  for (let node = tree.parents.length - 1; node > 0; node--) {
    below[tree.parents[node]].push(`${below[node].length ? `(${below[node]})` : `t${node}`}:${tree.lengths[node]}`);
  }
  return parseTree(`(${below[0]});`);
}

const unitFree = [
  ...datedModels.filter(({ model }) => model !== 'episodic').map(({ model }) => ({ model })),
  { model: 'exponential' },
  { model: 'weibull' },
  { model: 'coxian' },
  { model: 'coxian-decreasing', fitScale: true },
  { model: 'coxian-increasing', fitScale: true },
  { model: extinctionModel.model, phases: 2 },
];

describe.each(unitFree)('$model', (options) => {
  test('fits alike in any unit of time, and with children in any order', async () => {
    const check = (tree, factor) => {
      const plain = api.fit(tree, options);
      const other = api.fit(mirrorTree(api.rescale(tree, { factor })), options);
      expect(other.logLikelihood + (tree.tipCount - 2) * Math.log(factor)).toBeCloseTo(plain.logLikelihood, 3);
    };
    await fc.assert(fc.property(anyTree, fc.constantFrom(1e-6, 0.37, 1e6), check), { seed: 1, numRuns: 6 });
  });
});

test('estimates scale with the unit of time', () => {
  const tree = simulateTree({ ...waitingTimeModels[2], tips: 300 });
  const [plain, other] = [tree, api.rescale(tree, { factor: 1000 })].map((data) =>
    api.fit(data, { model: 'coxian', phases: 2 }),
  );
  for (const phase of [0, 1]) {
    expect((1000 * other.parameters.rates[phase]) / plain.parameters.rates[phase]).toBeCloseTo(1, 6);
    expect((1000 * other.standardErrors.rates[phase]) / plain.standardErrors.rates[phase]).toBeCloseTo(1, 3);
  }
});

const nestings = [
  ...datedNestings,
  ['birth-death', 'protracted'],
  ['protracted', { model: 'protracted', separateExtinction: true }],
  ['birth-death', { model: 'episodic', shiftAges: [0.01] }],
  ...['birth-death', 'birth-death-burst', 'protracted'].map((model) => [model, { model, allowDecline: true }]),
];

function expectNested(tree, pairs, shared) {
  const getMaximum = (choice) =>
    api.fit(tree, { ...shared, ...(typeof choice === 'string' ? { model: choice } : choice) }).logLikelihood;
  for (const [inner, outer] of pairs) {
    expect(getMaximum(outer) - getMaximum(inner), JSON.stringify([inner, outer])).toBeGreaterThan(-1e-5);
  }
}

test('a dated model never fits worse than one nested in it', async () => {
  const scheme = fc.constantFrom('complete', 'uniform', 'diversified', 'count');
  const check = (tree, scheme) => {
    const details = { complete: {}, uniform: { fraction: 0.3 } }[scheme] ?? { totalSpecies: 3 * tree.tipCount };
    expectNested(tree, nestings, { sampling: { scheme, ...details } });
  };
  await fc.assert(fc.property(anyTree, scheme, check), { seed: 2, numRuns: 16 });
});

test('nor does a waiting-time model', async () => {
  const createCoxianOptions = (phases, model = 'coxian') => ({ model, phases });
  const pairs = [
    ['exponential', 'weibull'],
    ['coxian-decreasing', { model: 'coxian-decreasing', fitScale: true }],
    ...[1, 2, 3, 4].map((phases) => [createCoxianOptions(phases), createCoxianOptions(phases + 1)]),
    [createCoxianOptions(2), createCoxianOptions(2, 'coxian-extinction')],
    ['birth-death', createCoxianOptions(2, 'coxian-extinction')],
  ];
  await fc.assert(
    fc.property(anyTree, (tree) => expectNested(tree, pairs)),
    { seed: 3, numRuns: 6 },
  );
});
