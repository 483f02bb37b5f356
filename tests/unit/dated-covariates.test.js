// time-dependent and environment-dependent.
import { describe, expect, test } from 'vitest';
import { api, matchError } from '../support/api.js';
import { drawEnvironmentCase } from '../support/environment-cases.js';
import { simulateTree } from '../support/models.js';
import { expectZeroScore } from '../support/score.js';
import { hasShared, readSharedData } from '../support/shared.js';

const createSeries = (pointCount, oldestAge, computeValue) => {
  const ages = Array.from({ length: pointCount }, (_, index) => (oldestAge * index) / (pointCount - 1));
  return { ages, values: ages.map(computeValue) };
};
const covariate = createSeries(21, 10, (age) => 2 * Math.sin(age) - 0.5);
const time = { model: 'time-dependent', parameters: { lambda: 0.6, alpha: 0.15, mu: 0.5, beta: -0.2 } };
const environment = {
  model: 'environment-dependent',
  covariate,
  parameters: { lambda: 0.8, alpha: 0.3, mu: 0.3, beta: -0.4 },
};
const tree = simulateTree({ ...environment, tips: 120, age: 8 });
const variants = [{ beta: 0 }, { alpha: 0 }, {}];

describe('likelihood', () => {
  test('time-dependent equals yule-decay without extinction', () => {
    const decay = { model: 'yule-decay', parameters: { lambda1: 0.6 * Math.exp(0.15 * 8), alpha: 0.15 } };
    const parameters = { ...time.parameters, mu: 0 };
    expect(api.logLikelihood(tree, { ...time, parameters })).toBeCloseTo(api.logLikelihood(tree, decay), 8);
  });

  test('environment-dependent equals time-dependent where the covariate is the age', () => {
    const options = { ...time, model: 'environment-dependent', covariate: createSeries(700, 9, (age) => age) };
    expect(api.logLikelihood(tree, options)).toBeCloseTo(api.logLikelihood(tree, time), 8);
  });

  test('extinction that is confined to the present acts as uniform sampling', () => {
    const parameters = { lambda: 0.7, alpha: 0, mu: 1e5, beta: -1e5 };
    const shortTree = api.rescale(tree, { factor: 1e-2 });
    const sampled = {
      model: 'yule',
      parameters: { lambda: 0.7 },
      sampling: { scheme: 'uniform', fraction: 1 / Math.E },
    };
    expect(api.logLikelihood(shortTree, { ...time, parameters })).toBeCloseTo(api.logLikelihood(shortTree, sampled), 0);
  });

  test('the order of the ages does not matter', () => {
    const reversed = { ages: covariate.ages.toReversed(), values: covariate.values.toReversed() };
    expect(api.logLikelihood(tree, { ...environment, covariate: reversed })).toBe(api.logLikelihood(tree, environment));
  });

  test('smoothing is a moving average', () => {
    // A window of one period removes the oscillation, except within half a window of either end.
    const trend = createSeries(241, 12, (age) => 0.1 * age);
    const extend = ({ ages, values }) => ({ ages: ages.map((age) => age - 2), values });
    const noisy = { ages: trend.ages, values: trend.values.map((value, index) => value + (index % 2 ? 1 : -1)) };
    expect(api.logLikelihood(tree, { ...environment, covariate: extend(noisy), smoothing: 0.1 })).toBeCloseTo(
      api.logLikelihood(tree, { ...environment, covariate: extend(trend) }),
      8,
    );
  });

  test.skipIf(!hasShared)('whales and temperature', () => {
    const lines = readSharedData('tables/cenozoic-temperature.csv').toString().trim().split('\n').slice(1);
    const rows = lines.map((line) => line.split(',').map(Number));
    const [whales] = api.readTrees(readSharedData('trees/whales.nwk')).trees;
    const logLikelihood = api.logLikelihood(whales, {
      model: 'environment-dependent',
      covariate: { ages: rows.map(([age]) => age), values: rows.map(([, value]) => value) },
      sampling: { scheme: 'uniform', fraction: 87 / 89 },
      parameters: { lambda: 0.1, alpha: 0.03, mu: 0.02, beta: 0.1 },
    });
    expect(logLikelihood).toBeCloseTo(-276.8192556, 6);
  });

  test.each([
    [createSeries(5, 6, Math.sin), 'spans ages 0 to 6, but the tree spans 0 to 8'],
    [{ ages: [1, 20], values: [0, 1] }, 'spans ages 1 to 20, but the tree spans 0 to 8'],
    [createSeries(5, 9, () => 3), 'must not be constant'],
    [createSeries(5, 9, (age) => 1e6 + age), 'Subtract a constant'],
    [undefined, 'covariate is required'],
  ])('refuses an unusable covariate (%#)', (series, message) => {
    expect(() => api.fit(tree, { model: 'environment-dependent', covariate: series })).toThrow(
      matchError('invalid-option', message),
    );
  });
});

describe.each([time, environment])('$model', (truth) => {
  const { parameters, ...options } = truth;

  test.each([
    { age: 4 },
    { stemAge: 4, sampling: { scheme: 'uniform', fraction: 0.4 }, condition: 'three-tips' },
    { age: 4, tips: 12, condition: 'taxa' },
  ])('has zero mean score with %j', ({ age, tips, ...scheme }) => {
    const batches = Array.from({ length: 40 }, (_, seed) => ({
      trees: api.simulate({ ...truth, ...scheme, age, tips, seed, count: 25 }).trees,
      options: { ...truth, ...scheme },
    }));
    expectZeroScore(batches);
  });

  test('recovers its parameters from pooled trees', () => {
    const { trees } = api.simulate({ ...truth, age: 6, count: 200, seed: 1 });
    const fit = api.fit(trees, options);
    for (const [name, value] of Object.entries(parameters)) {
      expect(Math.abs(fit.parameters[name] - value), name).toBeLessThan(4 * fit.standardErrors[name]);
    }
  });

  test('fits no worse than the models nested in it', () => {
    const constant = api.fit(tree, { model: 'birth-death', allowDecline: true }).logLikelihood;
    const [speciation, extinction, both] = variants.map((fixed) => api.fit(tree, { ...options, fixed }).logLikelihood);
    expect(Math.min(speciation, extinction)).toBeGreaterThan(constant - 1e-6);
    expect(both).toBeGreaterThan(Math.max(speciation, extinction) - 1e-6);
  });

  test.each([1e-9, 1e9])('fits alike with ages multiplied by %d', (factor) => {
    const rescaled = { ...options };
    if (options.covariate) rescaled.covariate = { ...covariate, ages: covariate.ages.map((age) => age * factor) };
    for (const fixed of variants) {
      const { logLikelihood } = api.fit(api.rescale(tree, { factor }), { ...rescaled, fixed });
      expect(logLikelihood + 118 * Math.log(factor)).toBeCloseTo(api.fit(tree, { ...options, fixed }).logLikelihood, 4);
    }
  });
});

test('each model has three rows in the default table', () => {
  const { rows } = api.compareModels(simulateTree({ ...environment, tips: 25, age: 5 }), { covariate });
  for (const { model } of [time, environment]) {
    const parameterCounts = rows.filter((row) => row.model === model).map((row) => row.parameterCount);
    expect(parameterCounts.sort()).toEqual([3, 3, 4]);
  }
});

test.each([
  [273.15, 1],
  [32, 1.8],
  [0, -1e-9],
  [-5e12, 1e12],
])('a fit does not depend on the offset %d and scale %d of the covariate', (offset, scale) => {
  const transformed = { ...covariate, values: covariate.values.map((value) => offset + scale * value) };
  for (const fixed of [{ beta: 0 }, {}]) {
    const [expected, actual] = [covariate, transformed].map((series) =>
      api.fit(tree, { model: 'environment-dependent', covariate: series, fixed }),
    );
    expect(actual.logLikelihood).toBeCloseTo(expected.logLikelihood, 5);
    expect(actual.parameters.alpha * scale).toBeCloseTo(expected.parameters.alpha, 3);
    expect(actual.standardErrors.alpha * Math.abs(scale)).toBeCloseTo(expected.standardErrors.alpha, 3);
  }
});

test('a fit to a long, noisy covariate is a maximum of the exact likelihood', () => {
  const noisy = createSeries(3000, 9, (age, index) => 2 * Math.sin(age) + Math.sin(index * index));
  const options = { model: 'environment-dependent', covariate: noisy };
  const { parameters, logLikelihood } = api.fit(tree, { ...options, fixed: { beta: 0 } });
  expect(api.logLikelihood(tree, { ...options, parameters })).toBeCloseTo(logLikelihood, 9);
  for (const name of ['lambda', 'alpha']) {
    for (const factor of [0.99, 1.01]) {
      const moved = { ...parameters, [name]: parameters[name] * factor };
      expect(api.logLikelihood(tree, { ...options, parameters: moved })).toBeLessThan(logLikelihood);
    }
  }
});

describe('simulation without an age', () => {
  test('draws the origin where the number of tips settles it', () => {
    const longSeries = createSeries(201, 100, Math.sin);
    const steep = { ...time, parameters: { lambda: 0.1, alpha: 2, mu: 0, beta: 0 } };
    for (const truth of [time, steep, { ...environment, covariate: longSeries }]) {
      expect(simulateTree({ ...truth, tips: 50 }).tipCount).toBe(50);
    }
  });

  test.each([{ ...time, parameters: { lambda: 1, alpha: -0.5, mu: 0, beta: 0 } }, environment])(
    'asks for one otherwise ($model)',
    (truth) => {
      expect(() => simulateTree({ ...truth, tips: 50 })).toThrow(matchError('invalid-option', 'age is required'));
    },
  );
});

test('a maximum at the step limit of a coarse covariate is found again with the exact one', () => {
  const { tree, ...settings } = drawEnvironmentCase(api, 15);
  const options = { model: 'environment-dependent', ...settings };
  const nested = api.fit(tree, { ...options, fixed: { beta: 0 } });
  expect(api.fit(tree, options).logLikelihood).toBeGreaterThan(nested.logLikelihood);
});
