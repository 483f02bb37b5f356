import { describe, expect, test } from 'vitest';
import { api, matchError } from '../support/api.js';
import { computeStandardError, datedModels, extinctionModel, mean, waitingTimeModels } from '../support/models.js';

const createExponentialClock = (rate) => ({ model: 'exponential', parameters: { rate } });
const birthDeath = { model: 'birth-death', parameters: { lambda: 1, mu: 0.5 } };
const asCoxian = { model: 'coxian-extinction', parameters: { rates: [1], advance: [], mu: 0.5 } };
const clocks = { speciation: createExponentialClock(1), extinction: createExponentialClock(0.5) };
const full = {
  model: 'protracted',
  process: 'full',
  parameters: { initiation: 1, completion: 0.7, extinction: 0.3, incipientInitiation: 0.5 },
};
const half = { scheme: 'uniform', fraction: 0.5 };

const simulateTrees = (options, count = 4000) => api.simulate({ seed: 1, count, ...options }).trees;
const simulateTipCounts = (options) => simulateTrees(options).map((tree) => tree.tipCount);
const getHeight = (tree) => api.summarize(tree).height;
const expectMean = (values, expected) =>
  expect(Math.abs(mean(values) - expected) / computeStandardError(values)).toBeLessThan(4);
const expectSameMean = (one, other) =>
  expect(
    Math.abs(mean(one) - mean(other)) / Math.hypot(computeStandardError(one), computeStandardError(other)),
  ).toBeLessThan(4);
const computeOdds = (age) => 2 * Math.expm1(age / 2);

describe('closed forms', () => {
  test.each([birthDeath, asCoxian])('the tips of $model are geometric for each founder', (model) => {
    expectMean(simulateTipCounts({ ...model, age: 3 }), 2 + 2 * computeOdds(3));
    expectMean(simulateTipCounts({ ...model, age: 3, sampling: half }), 2 + computeOdds(3));
    expectMean(
      simulateTipCounts({ ...model, stemAge: 3 }).map((tips) => Number(tips === 1)),
      1 / (1 + computeOdds(3)),
    );
  });

  test('clocks start from one lineage, and keep trees of two tips or more', () => {
    for (const mode of ['symmetric', 'asymmetric'])
      expectMean(simulateTipCounts({ ...clocks, mode, age: 3 }), 2 + computeOdds(3));
  });

  test('node ages are independent draws from their law', () => {
    const computeShare = (age) => computeOdds(age) / (1 + computeOdds(age)) / (computeOdds(5) / (1 + computeOdds(5)));
    const flat = { ages: [0, 1], values: [1, 1] };
    for (const lambda of [1, flat]) {
      const shares = simulateTrees({ ...birthDeath, parameters: { lambda, mu: 0.5 }, age: 5, tips: 12 }, 1000).flatMap(
        (tree) => [...api.branchingTimes(tree)].slice(1).map(computeShare),
      );
      for (const power of [1, 2, 5])
        expectMean(
          shares.map((value) => value ** power),
          1 / (power + 1),
        );
    }
  });

  test('given only the tips, the origin has a flat prior', () => {
    const origins = simulateTrees({ model: 'yule', parameters: { lambda: 2 }, tips: 4 }, 20000).map(
      (tree) => tree.lengths[0] + getHeight(tree),
    );
    expectMean(origins, (1 + 1 / 2 + 1 / 3 + 1 / 4) / 2);
  });

  test('the general approach agrees with that prior, and the simple one does not', () => {
    const rates = { lambda: 1, mu: 0.8 };
    const direct = simulateTrees({ model: 'birth-death', parameters: rates, tips: 6 }).map(getHeight);
    const simulateForward = (approach) =>
      simulateTrees(
        { speciation: createExponentialClock(1), extinction: createExponentialClock(0.8), tips: 6, approach },
        600,
      ).map(getHeight);
    expectSameMean(simulateForward('general'), direct);
    expect(mean(simulateForward('simple'))).toBeLessThan(0.8 * mean(direct));
  });

  test('shapes are those of the Yule process', () => {
    const colless = simulateTrees({
      ...birthDeath,
      age: 5,
      tips: 8,
      sampling: { scheme: 'count', totalSpecies: 8 },
    }).map((tree) => api.summarize(tree).colless);
    expectMean(colless, 8 * (1 / 2 + 1 / 3 + 1 / 4));
  });

  test('a phase-type mother keeps her age', () => {
    // With an Erlang clock in asymmetric mode, a mother's splits come at the hazard 4t / (1 + 2t).
    const speciation = { model: 'coxian', parameters: { rates: [2, 2], advance: [1] } };
    const parentSplitCounts = simulateTrees({ speciation, mode: 'asymmetric', age: 2 }).map(
      ({ parents }) => parents.findIndex((parent, node) => parent !== node - 1) - 1,
    );
    const splits = 4 - Math.log(5);
    expectMean(parentSplitCounts, splits / (1 - Math.exp(-splits)));
  });
});

describe('the full protracted process', () => {
  test('is birth-death when completion is instant', () => {
    const parameters = { initiation: 1, completion: 1e7, extinction: 0.5 };
    expectMean(simulateTipCounts({ ...full, parameters, age: 3 }), 2 + computeOdds(3));
  });

  test('has the law of the reconstructed tree when nothing dies', () => {
    const parameters = { initiation: 1, completion: 0.7, extinction: 0 };
    const direct = simulateTipCounts({ model: 'protracted', parameters, stemAge: 1 }).filter((tips) => tips > 1);
    expectSameMean(simulateTipCounts({ ...full, parameters, age: 1 }), direct);
  });

  test('marks the species and stage of every lineage when complete', () => {
    const [[whole], [reduced]] = [true, false].map((complete) => simulateTrees({ ...full, tips: 30, complete }, 1));
    expect(whole.tipCount).toBeGreaterThan(reduced.tipCount);
    expect(new Set(whole.annotations.map((text) => text.match(/species=\d+,stage=(\w+)/)[1]))).toEqual(
      new Set(['good', 'incipient']),
    );
    expect(api.readTrees(api.writeTrees(whole)).trees[0].annotations).toEqual(whole.annotations);
  });
});

describe('size', () => {
  const schemes = [undefined, half, { scheme: 'diversified', totalSpecies: 40 }, { scheme: 'count', totalSpecies: 40 }];

  test.each([
    ...datedModels.flatMap((model) => schemes.map((sampling) => ({ ...model, sampling, age: 4 }))),
    ...datedModels.filter(({ model }) => model !== 'yule-decay'),
    ...waitingTimeModels,
    { ...extinctionModel, sampling: half },
    { ...clocks, mode: 'asymmetric', approach: 'general' },
    full,
  ])('every tree has the tips asked for (%#)', (options) => {
    for (const tree of simulateTrees({ ...options, tips: 13 }, 30)) {
      const height = options.age ? expect.closeTo(options.age, 10) : expect.any(Number);
      expect(api.summarize(tree)).toMatchObject({ tips: 13, binary: true, ultrametric: true, height });
    }
  });

  test('a complete tree is the reconstructed one with its extinct lineages', () => {
    const [[whole], [living]] = [true, false].map((complete) => simulateTrees({ ...clocks, tips: 40, complete }, 1));
    const depths = [];
    for (const [node, parent] of whole.parents.entries()) depths.push((depths[parent] ?? 0) + whole.lengths[node]);
    const present = Math.max(...depths);
    expect(depths.filter((depth) => depth > present - 1e-9)).toHaveLength(40);
    expect(present).toBeCloseTo(living.lengths[0] + getHeight(living), 9);
    expect(whole.tipCount).toBeGreaterThan(40);
  });

  test('a range of replicates is that part of the whole', () => {
    const simulateNewick = (options) => api.writeTrees(api.simulate({ ...clocks, tips: 9, seed: 5, ...options }).trees);
    expect(simulateNewick({ count: 3 }) + simulateNewick({ first: 3, count: 4 })).toBe(simulateNewick({ count: 7 }));
  });

  test.each([
    [{ ...birthDeath, age: 100 }, 'explodes'],
    [{ speciation: createExponentialClock(1), age: 100 }, 'explodes'],
    [{ speciation: createExponentialClock(1), extinction: createExponentialClock(5), tips: 200 }, 'almost never'],
    [{ speciation: createExponentialClock(0), tips: 5 }, 'almost never'],
    [{ ...birthDeath, tips: 1e6, count: 1000 }, '100 million'],
  ])('past a limit: %j', (options, message) => {
    expect(() => api.simulate({ seed: 1, ...options })).toThrow(matchError('limit', message));
  });

  test.each([
    [birthDeath, '`tips` or `age` is required'],
    [{ ...clocks, tips: 5, age: 2 }, 'not both'],
    [{ ...birthDeath, age: 2, stemAge: 3 }, 'not both'],
    [{ ...birthDeath, age: 2, complete: true }, 'living species'],
    [{ ...birthDeath, age: 2, sampling: { scheme: 'count', totalSpecies: 9 } }, 'tips is required'],
    [{ model: 'yule-decay', parameters: { lambda1: 2, alpha: 1 }, tips: 9 }, 'age is required'],
    [{ model: 'yule', parameters: {}, tips: 9 }, 'needs the parameter lambda'],
  ])('refuses %j', (options, message) => {
    expect(() => api.simulate(options)).toThrow(matchError('invalid-option', message));
  });
});

test('a forward run that passes the check for explosion is the same as one that comes after the check', () => {
  const options = { speciation: createExponentialClock(1), age: 13.5, seed: 1 };
  const together = api.simulate({ ...options, count: 4 }).trees.map(({ tipCount }) => tipCount);
  const apart = together.map((_, first) => api.simulate({ ...options, first }).trees[0].tipCount);
  // The check is made at 2 ** 19 lineages, once in a batch.
  expect(together.filter((tipCount) => tipCount > 2 ** 18).length).toBeGreaterThan(1);
  expect(apart).toEqual(together);
});
