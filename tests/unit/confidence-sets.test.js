import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { samplePosteriorAges, withAges } from '../support/dating-error.js';
import { simulateTree } from '../support/models.js';
import { hasShared, readSharedData } from '../support/shared.js';

const drop = 1.920729410347062;
const tree = simulateTree({ model: 'birth-death', parameters: { lambda: 1, mu: 0.6 }, tips: 80 });
const birthDeath = api.fit(tree, { model: 'birth-death' });

/** The maximum of a unimodal function, by ternary search. */
function maximize(getValue, lower, upper) {
  let [low, high] = [lower, upper];
  for (let step = 0; step < 60; step++) {
    const [left, right] = [low + (high - low) / 3, high - (high - low) / 3];
    if (getValue(left) < getValue(right)) low = left;
    else high = right;
  }
  return getValue(low);
}

describe('profile', () => {
  test('of a derived quantity ends where its own maximum is 1.92 lower', () => {
    const { intervals, segments } = api.profile(tree, birthDeath);
    expect(Object.keys(intervals)).toEqual(['lambda', 'mu', ...Object.keys(birthDeath.derived)]);
    expect(segments.netDiversification).toEqual([intervals.netDiversification]);
    for (const net of intervals.netDiversification) {
      const evaluate = (mu) => api.logLikelihood(tree, { model: 'birth-death', parameters: { lambda: mu + net, mu } });
      expect(birthDeath.logLikelihood - maximize(evaluate, 0, 5)).toBeCloseTo(drop, 3);
    }
  });

  test('has open ends, and not those of the search', () => {
    const small = simulateTree({ model: 'yule', parameters: { lambda: 1 }, tips: 20, seed: 2 });
    const { intervals } = api.profile(small, api.fit(small, { model: 'protracted' }));
    expect(intervals.completion[1]).toBe(Infinity);
    expect(intervals.meanDuration[0]).toBe(0);
    expect(intervals.extinction[0]).toBe(0);
  });

  test('stops at a fixed parameter that constrains it', () => {
    const small = simulateTree({ model: 'critical', parameters: { lambda: 1 }, tips: 20 });
    const fit = api.fit(small, { model: 'birth-death', fixed: { lambda: 0.9 } });
    expect(api.profile(small, fit).intervals.mu[1]).toBe(0.9);
  });

  test('at a tiny level is the estimate, whatever ran before', () => {
    const runProfile = () => api.profile(tree, birthDeath, { level: 1e-9 }).intervals.lambda;
    const before = runProfile();
    simulateTree({ model: 'weibull', parameters: { shape: 0.5, scale: 1 }, tips: 5000 });
    expect(runProfile()).toEqual(before);
    expect(before).toEqual([0, 1].map(() => expect.closeTo(birthDeath.parameters.lambda, 4)));
  });

  test.skipIf(!hasShared)('spans the second maximum of the conifers, and is open for the whales', () => {
    const profileInitiation = (name) => {
      const data = parseTree(readSharedData(`trees/${name}.nwk`));
      return api.profile(data, api.fit(data, { model: 'protracted' }), { parameters: ['initiation'] });
    };
    const { intervals, segments } = profileInitiation('conifers');
    const [near, far] = segments.initiation;
    expect(near).toEqual([expect.closeTo(0.145, 2), expect.closeTo(0.213, 2)]);
    expect(far[0] < 107 && far[1] > 107).toBe(true);
    expect(intervals.initiation).toEqual([near[0], far[1]]);
    expect(profileInitiation('whales').intervals.initiation[1]).toBe(Infinity);
  });
});

describe('combineEstimates', () => {
  const matchInterval = (interval) => interval.map((end) => (Number.isFinite(end) ? expect.closeTo(end, 5) : end));
  const pureBirth = simulateTree({ model: 'yule-decay', parameters: { lambda1: 1, alpha: 0.1 }, tips: 30, age: 4 });

  test.each([
    ['birth-death', tree],
    ['birth-death', pureBirth],
    ['protracted', pureBirth],
  ])('gives the profile interval of %s for identical trees', (model, data) => {
    const fit = api.fit(data, { model });
    const { intervals } = api.profile(data, fit, { level: 0.9 });
    const { estimates } = api.combineEstimates([data, data, data], 'fit', { model, level: 0.9 });
    for (const [name, estimate] of Object.entries({ ...fit.parameters, ...fit.derived })) {
      expect(estimates[name], name).toEqual({
        estimate: expect.closeTo(estimate, 5),
        interval: matchInterval(intervals[name]),
        betweenTreeShare: 0,
      });
    }
  });

  test('gives beta an interval although a sample has one topology', () => {
    const { interval } = api.combineEstimates([tree, tree], 'estimateBeta').estimates.beta;
    expect(interval).toEqual(matchInterval(api.estimateBeta(tree).interval));
  });

  test("carries each tree's own error, which the range over trees lacks", () => {
    const sample = samplePosteriorAges(tree, { substitutions: 20, seed: 1, count: 20, thin: 10 }).map((ages) =>
      withAges(tree, ages),
    );
    const { interval, betweenTreeShare } = api.combineEstimates(sample, 'fit', { model: 'yule' }).estimates.lambda;
    const { range } = api.forEachTree(sample, 'fit', { model: 'yule' }).summary['parameters.lambda'];
    expect(interval[1] - interval[0]).toBeGreaterThan(3 * (range[1] - range[0]));
    expect(betweenTreeShare).toSatisfy((share) => share > 0 && share < 0.2);
  });

  test('weighs the trees, and reports those that fail', () => {
    const [slow, fast] = [1, 0.1].map((factor) => api.writeTrees(api.rescale(tree, { factor })));
    const { trees } = api.readTrees(`[&W 0.99] ${slow}[&W 0.01] ${fast}(a,b,c);`);
    const { estimates, failures, treeCount } = api.combineEstimates(trees, 'fit', { model: 'yule' });
    const { lambda } = api.fit(tree, { model: 'yule' }).parameters;
    expect(estimates.lambda.interval[1]).toBeLessThan(1.5 * lambda);
    expect([treeCount, failures]).toMatchObject([2, [{ index: 2, code: 'missing-lengths' }]]);
    expect(api.forEachTree(trees, 'fit', { model: 'yule' }).summary['parameters.lambda'].median).toBeCloseTo(lambda, 9);
    expect(() => api.combineEstimates(trees, 'summarize')).toThrow(matchError('invalid-option', 'estimateBeta'));
  });
});

test.each([1e-3, 1e-5, 1e-12])('a derived quantity far below its start values has its interval (unit %d)', (factor) => {
  const source = simulateTree({ model: 'yule', parameters: { lambda: 1 }, tips: 30 });
  // In a small unit of time only the first phase matters, so the model does not change with the unit.
  const [expected, actual] = [0.01, factor].map((unit) => {
    const scaled = api.rescale(source, { factor: unit });
    const fit = api.fit(scaled, { model: 'coxian-decreasing' });
    const { intervals } = api.profile(scaled, fit, { parameters: ['medianWaitingTime'] });
    return intervals.medianWaitingTime.map((end) => end / unit);
  });
  expect(actual).toEqual(expected.map((end) => expect.closeTo(end, 2)));
});

test('a derived quantity has its interval where the estimate and the start values are all nearly 0', () => {
  const data = { branchingTimes: [1, 1, 0] };
  const options = { model: 'episodic', shiftAges: [0.4], condition: 'taxa', stemAge: 1 };
  const fit = api.fit(data, options);
  const [, upper] = api.profile(data, fit).intervals['netDiversification[1]'];
  const getMaximum = (mu) =>
    api.fit(data, { ...options, fixed: { lambda: [null, upper + mu], mu: [null, mu] } }).logLikelihood;
  expect(fit.logLikelihood - maximize(getMaximum, 0, 20)).toBeCloseTo(drop, 2);
});

test("the solver's limit is not reported as a maximum or as the end of an interval", () => {
  const data = { branchingTimes: [1, 0.9, 0.8] };
  const fit = api.fit(data, { model: 'yule-decay', condition: 'taxa', stemAge: 1.5 });
  expect(fit.converged).toBe(false);
  expect(() => api.profile(data, fit)).toThrow(matchError('limit', /no profile interval/));
});

test.each([0.01, 1e-4])('the extinction fraction has its interval at a sampled fraction of %d', (fraction) => {
  const options = { model: 'birth-death', sampling: { scheme: 'uniform', fraction } };
  const sparse = simulateTree({ ...options, parameters: { lambda: 1, mu: 0.99 }, tips: 100, seed: 2 });
  const fit = api.fit(sparse, options);
  for (const end of api.profile(sparse, fit).intervals.extinctionFraction) {
    const evaluate = (logLambda) =>
      api.logLikelihood(sparse, {
        ...options,
        parameters: { lambda: Math.exp(logLambda), mu: end * Math.exp(logLambda) },
      });
    expect(fit.logLikelihood - maximize(evaluate, -5, 5)).toBeCloseTo(drop, 3);
  }
});
