// Replicates come from the distribution that the likelihood describes, and claim no more than their count supports.
import { describe, expect, test } from 'vitest';
import { api, matchError } from '../support/api.js';
import { computeStandardError, mean, simulateTree } from '../support/models.js';

const tree = simulateTree({ model: 'birth-death', parameters: { lambda: 1, mu: 0.8 }, tips: 60, seed: 2 });
const birthDeath = api.fit(tree, { model: 'birth-death' });
const yule = api.fit(tree, { model: 'yule' });

function expectSameMean(one, other) {
  expect(Math.abs(mean(one) - mean(other))).toBeLessThan(
    4 * Math.hypot(computeStandardError(one), computeStandardError(other)),
  );
}

describe('coxian-extinction', () => {
  test('with one phase has the bootstrap of birth-death', () => {
    const fits = [birthDeath, api.fit(tree, { model: 'coxian-extinction', phases: 1 })];
    const [expected, actual] = fits.map((fit) => api.bootstrap(tree, fit, { replicates: 1500, seed: 1 }).parameters.mu);
    expectSameMean(actual.replicates, expected.replicates);
    expect(actual.standardError / expected.standardError).toBeCloseTo(1, 0.7);
  });

  test.each([{ tips: 12 }, { tips: 150 }, { age: 8 }, { tips: 60, age: 12 }])(
    'with phases that all split at one rate simulates birth-death, given %j',
    (size) => {
      const options = { sampling: { scheme: 'uniform', fraction: 0.5 }, ...size, count: 600, seed: 1 };
      const [expected, actual] = [
        { model: 'birth-death', parameters: { lambda: 1, mu: 0.7 } },
        { model: 'coxian-extinction', parameters: { rates: [5, 1], advance: [0.8], mu: 0.7 } },
      ].map((model) => api.simulate({ ...model, ...options }).trees.map((simulated) => api.summarize(simulated)));
      for (const key of ['tips', 'height', 'totalLength', 'gamma']) {
        const [one, other] = [actual, expected].map((summaries) =>
          summaries.map((summary) => Math.fround(summary[key] ?? 0)),
        );
        if (new Set(other).size === 1) expect(new Set(one)).toEqual(new Set(other));
        else expectSameMean(one, other);
      }
    },
  );

  test('refuses a size that the process cannot reach', () => {
    const options = { model: 'coxian-extinction', parameters: { rates: [0.1], mu: 5 }, tips: 500, age: 500 };
    expect(() => api.simulate(options)).toThrow(matchError('limit'));
  });
});

test.each([0.02, 0.1])('a Weibull shape of %d gives exactly the tips asked for', (shape) => {
  const { trees } = api.simulate({ model: 'weibull', parameters: { shape, scale: 1 }, tips: 50, seed: 3, count: 200 });
  expect(new Set(trees.map(({ tipCount }) => tipCount))).toEqual(new Set([50]));
});

test('a fit of other data is refused', () => {
  const other = api.rescale(tree, { factor: 10 });
  const refusal = matchError('invalid-option', 'trees that it was fitted to');
  expect(() => api.bootstrap(other, birthDeath)).toThrow(refusal);
  expect(() => api.testAdequacy(other, birthDeath)).toThrow(refusal);
  expect(() => api.testLikelihoodRatio(tree, yule, api.fit(other, { model: 'birth-death' }))).toThrow(refusal);
});

describe('too few replicates', () => {
  const tooFew = expect.arrayContaining([expect.objectContaining({ code: 'too-few-replicates' })]);

  test('give no interval', () => {
    const { parameters, derived, warnings } = api.bootstrap(tree, birthDeath, { replicates: 38, seed: 1 });
    expect([parameters.mu.interval, derived.netDiversification.interval]).toEqual([
      [0, Infinity],
      [-Infinity, Infinity],
    ]);
    expect(warnings).toEqual(tooFew);
    expect(api.bootstrap(tree, birthDeath, { replicates: 39, seed: 1 }).parameters.mu.interval[1]).toBeLessThan(10);
  });

  test('give no verdict, and a P at its floor is marked', () => {
    const critical = simulateTree({ model: 'critical', parameters: { lambda: 1 }, tips: 200 });
    const fit = api.fit(critical, { model: 'yule' });
    const [few, enough] = [30, 39].map((replicates) => api.testAdequacy(critical, fit, { replicates, seed: 1 }));
    expect(few.statistics.gamma).toMatchObject({ pValue: 2 / 31, pValueIsUpperBound: true, rejected: null });
    expect(few.warnings).toEqual(tooFew);
    expect(enough.statistics.gamma).toMatchObject({ pValue: 0.05, rejected: true });
  });
});

test('nested fits that agree give a statistic of exactly 0', () => {
  const data = { branchingTimes: [6, 4, 3, 2, 1, 1e-12] };
  const fits = ['birth-death', 'protracted'].map((model) => api.fit(data, { model }));
  const { statistic, replicates } = api.testLikelihoodRatio(data, ...fits, { replicates: 20, seed: 1 });
  expect(Math.min(statistic, ...replicates)).toBe(0);
});

test.each([{ model: 'critical' }, { model: 'birth-death', fixed: { mu: 0.5 } }])(
  'the published correction refuses %j, for which it was not derived',
  (options) => {
    expect(() => api.publishedBiasCorrection(api.fit(tree, options))).toThrow(
      matchError('invalid-option', 'bootstrap'),
    );
  },
);

test('a posterior gives a predictive test', () => {
  const posterior = api.samplePosterior(tree, { model: 'birth-death', samples: 200, seed: 1 });
  const getSpread = (source) =>
    computeStandardError(api.testAdequacy(tree, source, { replicates: 400, seed: 1 }).statistics.gamma.simulated);
  expect(getSpread(posterior)).toBeGreaterThan(1.1 * getSpread(birthDeath));
  const other = api.rescale(tree, { factor: 10 });
  expect(() => api.testAdequacy(other, posterior)).toThrow(matchError('invalid-option', 'other data'));
});
