import { rankModels } from 'cladence/sync';
import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { getNodeAges, withAges, withMeanAges, withMinimumBranch, withRoundedAges } from '../support/dating-error.js';
import { quantile, simulateTree } from '../support/models.js';

const models = ['yule', 'birth-death', 'yule-decay', 'protracted', 'weibull', { model: 'coxian', phases: 3 }];
const pureBirth = simulateTree({ model: 'yule', parameters: { lambda: 0.125 }, tips: 200 });
const findDelta = ({ hypotheses }, name) => hypotheses.find(({ hypothesis }) => hypothesis === name).delta;

describe('ranking at the resolution', () => {
  test.each([
    ['posterior mean ages', withMeanAges(pureBirth, 4, 1)],
    ['a minimum branch length', withMinimumBranch(pureBirth, 0.5)],
    ['rounded ages', withRoundedAges(pureBirth, 2)],
  ])('does not take %s for another process', (_, tree) => {
    expect(findDelta(api.compareModels(tree, { models, resolution: 0 }), 'constant')).toBeGreaterThan(4);
    expect(findDelta(api.compareModels(tree, { models }), 'constant')).toBeLessThan(4);
  });

  test.each([
    ['age', { model: 'weibull', parameters: { shape: 0.6, scale: 1 } }],
    ['age', { model: 'weibull', parameters: { shape: 1.5, scale: 1 } }],
    ['protracted', { model: 'protracted', parameters: { initiation: 0.5, completion: 0.2, extinction: 0.1 } }],
  ])('keeps the support of a true effect of %s', (hypothesis, truth) => {
    const comparison = api.compareModels(simulateTree({ ...truth, tips: 200 }), { models });
    expect(comparison.rows[0].hypothesis).toBe(hypothesis);
    expect(findDelta(comparison, 'constant')).toBeGreaterThan(4);
  });

  test('changes no fit, and takes nothing from a smooth model', () => {
    const tree = withMinimumBranch(pureBirth, 0.5);
    const { rows, resolution } = api.compareModels(tree, { models });
    const internalLengths = [...tree.lengths].filter((_, node) => node > 0 && !tree.isTip(node));
    expect(resolution / quantile(internalLengths, 0.25)).toBeCloseTo(1, 1);
    for (const row of rows) {
      expect(row.logLikelihood).toBe(api.fit(tree, { model: row.model, phases: row.phases }).logLikelihood);
      if (['constant', 'time'].includes(row.hypothesis)) expect(row.unresolvedSupport).toBe(0);
      else expect(row.unresolvedSupport).toBeGreaterThan(0);
    }
  });

  test('is half the shortest positive length where ties make the quartile 0', () => {
    const tree = parseTree('((a:1,b:1,c:1,d:1):2,(e:2,f:2,g:2):1);');
    expect(api.compareModels(tree, { models: ['yule'] }).resolution).toBe(0.5);
    expect(() => api.compareModels(tree, { resolution: -1 })).toThrow(matchError('invalid-option', 'resolution'));
  });

  test.each([
    ['distinct ages', withMeanAges(pureBirth, 4, 2)],
    ['tied ages', withRoundedAges(pureBirth, 2)],
  ])('depends on neither the order of children nor the unit of time, with %s', (_, tree) => {
    const listDeltas = (data) =>
      Object.fromEntries(api.compareModels(data, { models }).rows.map(({ model, delta }) => [model, delta]));
    const expected = Object.entries(listDeltas(tree)).map(([model, delta]) => [model, expect.closeTo(delta, 2)]);
    const mirrored = withAges(tree, getNodeAges(tree), (children) => children.toReversed());
    expect(listDeltas(mirrored)).toEqual(Object.fromEntries(expected));
    expect(listDeltas(api.rescale(tree, { factor: 1e-3 }))).toEqual(Object.fromEntries(expected));
  });

  test('applies to branching times, and to a tree that is not dated', () => {
    const tree = withMinimumBranch(pureBirth, 1);
    const fromTimes = api.compareModels({ branchingTimes: api.branchingTimes(tree) }, { models: ['protracted'] });
    expect(fromTimes.rows[0].unresolvedSupport).toBeGreaterThan(1);
    const undated = parseTree(api.writeTrees(tree).replace(/t1:/, 't1:1'));
    expect(api.compareModels(undated, { models: ['weibull'] }).rows[0].unresolvedSupport).toBeGreaterThan(1);
  });
});

test('no row of the default table depends on the unit of time', () => {
  const tree = simulateTree({ model: 'birth-death', parameters: { lambda: 1, mu: 0.4 }, tips: 40 });
  const listRows = (data) =>
    api
      .compareModels(data)
      .rows.toSorted((one, other) =>
        (one.model + JSON.stringify(one.fixed)).localeCompare(other.model + JSON.stringify(other.fixed)),
      );
  const expected = listRows(tree).map(({ model, delta }) => ({ model, delta: expect.closeTo(delta, 1) }));
  expect(listRows(api.rescale(tree, { factor: 0.1 }))).toMatchObject(expected);
});

test('rankModels gives the table of another criterion', () => {
  const comparison = api.compareModels(pureBirth, { models });
  expect(rankModels(comparison, { criterion: 'bic' })).toEqual(
    api.compareModels(pureBirth, { models, criterion: 'bic' }),
  );
});

test('a rate shift far above the resolution keeps its support, and diversity dependence does not lead it', () => {
  const parameters = { lambda: [0.1, 0.3], mu: [0, 0], shiftAges: [10] };
  const { trees } = api.simulate({ model: 'time-shifts', parameters, tips: 200, age: 22, count: 20, seed: 1 });
  // The allowance for the tip count is calibrated against the whole default table.
  const comparisons = trees.map((tree) => api.compareModels(tree));
  const shiftRows = comparisons.map(({ rows }) => rows.find(({ model }) => model === 'time-shifts'));
  expect(shiftRows.map((row) => row.unresolvedSupport)).toEqual(Array(20).fill(0));
  expect(comparisons.filter((comparison) => findDelta(comparison, 'time') > 4).length).toBeLessThanOrEqual(3);
});

describe('splits that tie with the origin', () => {
  const timeModels = [
    'yule',
    'birth-death',
    'yule-burst',
    'birth-death-burst',
    'time-dependent',
    'diversity-dependent',
  ];
  /** Returns the branching times of a simulated tree, with its second and third moved to `gap` below the crown age. */
  function simulateTiedAges(truth, gap) {
    const ages = [...api.branchingTimes(simulateTree(truth))];
    return { branchingTimes: ages.with(1, ages[0] - gap).with(2, ages[0] - 2 * gap) };
  }
  const constant = { model: 'birth-death', parameters: { lambda: 1, mu: 0.8 }, tips: 30 };

  test.each([0, 1e-6])('are not taken for a change of rates, at a gap of %d', (gap) => {
    const data = simulateTiedAges(constant, gap);
    expect(findDelta(api.compareModels(data, { models: timeModels, resolution: 0 }), 'constant')).toBeGreaterThan(4);
    expect(findDelta(api.compareModels(data, { models: timeModels }), 'constant')).toBeLessThan(4);
  });

  test('leave a true slowdown its support', () => {
    const data = simulateTiedAges({ model: 'yule-decay', parameters: { lambda1: 2, alpha: 0.5 }, tips: 80, age: 8 }, 0);
    expect(findDelta(api.compareModels(data, { models: timeModels }), 'constant')).toBeGreaterThan(20);
  });

  test('do not give diversity-dependent an instant saturation', () => {
    const truth = { model: 'diversity-dependent', parameters: { lambda: 1, mu: 0.1, capacity: 40 }, age: 10 };
    const { lambda } = api.fit(simulateTiedAges(truth, 0), { model: truth.model }).parameters;
    expect(lambda).toBeGreaterThan(0.5);
    expect(lambda).toBeLessThan(5);
  });
});
