import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { withRoundedAges } from '../support/dating-error.js';
import { computeStandardError, listFlatEntries, mean, simulateTree, withValue } from '../support/models.js';
import { hasShared, readSharedData } from '../support/shared.js';

const model = 'time-shifts';
const parameters = { lambda: [0.1, 0.3], mu: [0.02, 0.02], shiftAges: [10] };
const tree = simulateTree({ model, parameters, tips: 200, age: 23 });
const constantTree = simulateTree({ model: 'birth-death', parameters: { lambda: 1, mu: 0.5 }, tips: 30 });
const fit = api.fit(tree, { model });

describe('the likelihood', () => {
  test('is that of episodic, with as many epochs as the parameters have', () => {
    const { shiftAges, ...rates } = { lambda: [0.1, 0.2, 0.4], mu: [0, 0.1, 0.2], shiftAges: [3, 9] };
    expect(api.logLikelihood(tree, { model, parameters: { ...rates, shiftAges } })).toBe(
      api.logLikelihood(tree, { model: 'episodic', shiftAges, parameters: rates }),
    );
  });

  test('refuses ages out of order, and lists of the wrong length', () => {
    const evaluate = (given) => () => api.logLikelihood(tree, { model, parameters: given });
    expect(evaluate({ lambda: [1, 1, 1], mu: [0, 0, 0], shiftAges: [9, 3] })).toThrow(
      matchError('invalid-option', 'increasing'),
    );
    expect(evaluate({ ...parameters, lambda: [1] })).toThrow(matchError('invalid-option', 'length 2'));
  });

  test('has a mean score of 0 on simulated trees', () => {
    const { trees } = api.simulate({ model, parameters, age: 16, count: 300, seed: 1 });
    for (const [label, value] of listFlatEntries(parameters).slice(0, 4)) {
      const evaluate = (drawn, factor) =>
        api.logLikelihood(drawn, { model, parameters: withValue(parameters, label, factor * value) });
      const scores = trees.map((drawn) => evaluate(drawn, 1.001) - evaluate(drawn, 0.999));
      expect(Math.abs(mean(scores)) / computeStandardError(scores)).toBeLessThan(3.5);
    }
  });
});

describe('the search', () => {
  test('dates a threefold change, and charges the criteria for the search', () => {
    expect(fit.parameters.shiftAges).toEqual([expect.closeTo(10, -0.4)]);
    expect(fit.parameterCount).toBe(5);
    expect(fit.aic - (10 - 2 * fit.logLikelihood)).toBeCloseTo(4.2 + 3.3 * Math.log(Math.log(198)), 9);
  });

  test.each([
    {},
    { sampling: { scheme: 'uniform', fraction: 0.3 }, allowDecline: true },
    { sampling: { scheme: 'count', totalSpecies: 60 }, condition: 'none' },
    { sampling: { scheme: 'diversified', totalSpecies: 60 } },
    { condition: 'taxa' },
    { condition: 'three-tips', stemAge: 30 },
  ])('finds the best single shift under %j', (options) => {
    const ages = Array.from(api.branchingTimes(constantTree))
      .slice(options.stemAge ? 0 : 1)
      .reverse();
    const candidates = ages.slice(5, -4).flatMap((age, index) => [ages[index + 4] + 1e-9, age - 1e-9]);
    const fits = candidates.map((age) => api.fit(constantTree, { model: 'episodic', shiftAges: [age], ...options }));
    const found = api.fit(constantTree, { model, fixed: { shiftAges: [null] }, ...options });
    expect(found.logLikelihood).toBeCloseTo(Math.max(...fits.map((other) => other.logLikelihood)), 2);
  });

  test('finds both ends of a pulse, and no more than maxShifts', () => {
    const pulse = { lambda: [0.05, 0.6, 0.05], mu: [0, 0, 0], shiftAges: [10, 13] };
    const pulseTree = simulateTree({ model, parameters: pulse, tips: 400, age: 80 });
    expect(api.fit(pulseTree, { model }).parameters.shiftAges).toEqual([expect.closeTo(10, 0), expect.closeTo(13, 0)]);
    expect(api.fit(pulseTree, { model, maxShifts: 1 }).parameters.shiftAges).toHaveLength(1);
  });

  test('holds fixed values, whose lists set the number of shifts', () => {
    const held = api.fit(tree, { model, fixed: { mu: [0, 0, 0], shiftAges: [2, null] } });
    expect(held.parameters).toMatchObject({ mu: [0, 0, 0], shiftAges: [2, expect.closeTo(10, -0.4)] });
    expect(() => api.fit(constantTree, { model, fixed: { shiftAges: Array(6).fill(null) } })).toThrow(
      matchError('too-few-tips'),
    );
  });

  test('does not depend on the unit of time', () => {
    const scaled = api.fit(api.rescale(tree, { factor: 1e-3 }), { model });
    expect(scaled.parameters.shiftAges[0] * 1e3).toBeCloseTo(fit.parameters.shiftAges[0], 8);
    expect(scaled.logLikelihood + 198 * Math.log(1e-3)).toBeCloseTo(fit.logLikelihood, 4);
  });

  test('with no shift, has its own row behind birth-death, with no weight', () => {
    const { rows } = api.compareModels(constantTree, { models: [model, 'birth-death'] });
    expect(rows.map((row) => row.model)).toEqual(['birth-death', model]);
    expect(rows[1].parameters.shiftAges).toEqual([]);
    expect(rows[1].logLikelihood).toBeCloseTo(rows[0].logLikelihood, 6);
    expect(rows[1].weight).toBeLessThan(0.002);
  });

  test.each([
    '((A:1,B:1):1,C:2);',
    '(A:1,B:1,C:1,D:1);',
    `((${Array.from({ length: 40 }, (_, tip) => `t${tip}:1`)}):1,X:2);`,
  ])('finds none in a degenerate tree', (text) =>
    expect(api.fit(parseTree(text), { model }).parameters.shiftAges).toEqual([]),
  );

  test('finds none where the ages of a large constant-rate tree are rounded', () => {
    const { trees } = api.simulate({ model: 'yule', parameters: { lambda: 0.125 }, tips: 1000, count: 10, seed: 1 });
    const shiftCounts = trees.map((each) => api.fit(withRoundedAges(each, 1), { model }).parameters.shiftAges.length);
    expect(shiftCounts).toEqual(Array(10).fill(0));
  });

  test('warns of a shift that describes a polytomy', () => {
    const branchingTimes = [...api.branchingTimes(tree), ...Array(150).fill(5)];
    expect(api.fit({ branchingTimes }, { model }).warnings.map(({ code }) => code)).toContain('tied-ages');
  });

  test.runIf(hasShared)('reaches the maximum of TreePar on conifers', () => {
    const [conifers] = api.readTrees(readSharedData('trees/conifers.nwk')).trees;
    const found = api.fit(conifers, { model, maxShifts: 1, sampling: { scheme: 'uniform', fraction: 0.78 } });
    expect(found.logLikelihood).toBeGreaterThan(-1808.28);
  });
});

describe('uncertainty', () => {
  test('the profile gives an interval for the age', () => {
    const [lower, upper] = api.profile(tree, fit).intervals['shiftAges[0]'];
    expect([lower < 10, upper > 10, upper - lower < 5]).toEqual([true, true, true]);
  });

  test('the bootstrap repeats the search', () => {
    const { replicates } = api.bootstrap(tree, fit, { replicates: 20, seed: 1 }).parameters['shiftAges[0]'];
    expect(new Set(replicates).size).toBeGreaterThan(10);
    expect(Math.abs(replicates.toSorted((a, b) => a - b)[replicates.length >> 1] - 10)).toBeLessThan(1.5);
  });

  test('a fit with no shift can be profiled and bootstrapped', () => {
    const none = api.fit(constantTree, { model });
    const expected = api.profile(constantTree, api.fit(constantTree, { model: 'birth-death' })).intervals.lambda;
    expect(api.profile(constantTree, none).intervals['lambda[0]']).toEqual(
      expected.map((end) => expect.closeTo(end, 3)),
    );
    expect(api.bootstrap(constantTree, none, { replicates: 5, seed: 1 }).parameters['mu[0]'].replicates).toHaveLength(
      5,
    );
  });
});
