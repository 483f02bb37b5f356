import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { mean, quantile, simulateTree } from '../support/models.js';

const tree = simulateTree({ model: 'birth-death', parameters: { lambda: 1, mu: 0.6 }, tips: 150 });
const fit = api.fit(tree, { model: 'birth-death' });
const expectRatio = (actual, expected, tolerance) => expect(Math.abs(actual / expected - 1)).toBeLessThan(tolerance);

describe('waitingTime and speciationDuration', () => {
  const times = [0.5, 2];

  test.each(['weibull', 'coxian-increasing', 'coxian-extinction'])('take a fit of %s as it is', (model) => {
    const waiting = api.fit(tree, { model, ...(model === 'coxian-extinction' && { phases: 2 }) });
    const expected = api.waitingTime({ model, parameters: waiting.parameters, times });
    expect(api.waitingTime(waiting, { times })).toEqual(expected);
    expect(api.waitingTime({ ...waiting, times })).toEqual(expected);
  });

  test('take a fit of protracted, and refuse another', () => {
    const protracted = api.fit(tree, { model: 'protracted' });
    expect(api.speciationDuration(protracted, { times })).toEqual(
      api.speciationDuration({ parameters: protracted.parameters, times }),
    );
    expect(() => api.speciationDuration(fit)).toThrow(matchError('invalid-option', 'protracted'));
  });
});

describe('estimatePulledSpeciation', () => {
  test('follows the true rate in a large set of trees', () => {
    const truth = { model: 'birth-death-burst', parameters: { lambda0: 0.9, lambda1: 3, alpha: 2, mu: 0.5 } };
    const { trees } = api.simulate({ ...truth, age: 4, count: 1000, seed: 1 });
    const { ages, rates, lower, upper } = api.estimatePulledSpeciation(trees, { points: 21 });
    const expected = api.ratesThroughTime({ ...truth, origin: ages[0] }, { ages }).pulledSpeciation;
    for (const [index, rate] of rates.entries()) expectRatio(rate, expected[index], 0.15);
    expect(expected.filter((rate, index) => lower[index] < rate && rate < upper[index]).length).toBeGreaterThan(16);
  });

  test('does not depend on the unit of time, and narrows with the level', () => {
    const estimate = api.estimatePulledSpeciation(tree);
    const scaled = api.estimatePulledSpeciation(api.rescale(tree, { factor: 1000 }), { level: 0.5 });
    for (const [index, rate] of estimate.rates.entries()) {
      expectRatio(1000 * scaled.rates[index], rate, 1e-6);
      expect(1000 * scaled.upper[index]).toBeLessThan(estimate.upper[index]);
    }
  });

  test.each(['((A:1,B:1):1,C:2);', '(A:1,B:1,C:1,D:1);', '(((A:0,B:0):0,C:0):1,D:1);'])('is finite on %s', (text) => {
    const { rates, lower, upper } = api.estimatePulledSpeciation(parseTree(text));
    expect([...rates, ...lower, ...upper].every(Number.isFinite)).toBe(true);
  });

  test('refuses a tree with no split, an undated tree and an age before the origin', () => {
    expect(() => api.estimatePulledSpeciation(parseTree('(A:1,B:1);'))).toThrow(matchError('too-few-tips'));
    expect(() => api.estimatePulledSpeciation(parseTree('((A:1,B:3):1,C:2);'))).toThrow(matchError('not-ultrametric'));
    expect(() => api.estimatePulledSpeciation(tree, { ages: [1e3] })).toThrow(matchError('invalid-option', 'origin'));
  });
});

describe('computePulledSpeciation', () => {
  test('is exact for a dated model, and simulated for the same process as a waiting time', () => {
    const exact = api.computePulledSpeciation(
      { model: 'birth-death', parameters: { lambda: 1, mu: 0.5 }, origin: 6 },
      { points: 5 },
    );
    const parameters = { rates: [1], advance: [], mu: 0.5 };
    const simulated = api.computePulledSpeciation({ model: 'coxian-extinction', parameters, origin: 6 }, { points: 5 });
    expect([exact.isSimulated, simulated.isSimulated, exact.rates[4]]).toEqual([false, true, expect.closeTo(1, 12)]);
    for (const [index, rate] of exact.rates.entries()) expectRatio(simulated.rates[index], rate, 0.08);
  });
});

describe('ratesThroughTime', () => {
  test('has the Wald interval as its band from the covariance', () => {
    const { bands, bandMethod, warnings } = api.ratesThroughTime(fit, { points: 2 });
    expect([bandMethod, warnings]).toEqual(['covariance', []]);
    expect(bands.extinction.upper[0]).toBeCloseTo(fit.parameters.mu + 1.959964 * fit.standardErrors.mu, 5);
  });

  test('has the profile intervals as its band from the data', () => {
    const { intervals } = api.profile(tree, fit);
    const { bands } = api.ratesThroughTime(fit, { points: 2, data: tree });
    for (const [rate, name] of [
      ['speciation', 'lambda'],
      ['extinction', 'mu'],
    ]) {
      expectRatio(bands[rate].lower[0], intervals[name][0], 0.02);
      expectRatio(bands[rate].upper[0], intervals[name][1], 0.02);
    }
    expect(() => api.ratesThroughTime(fit, { data: api.rescale(tree, { factor: 2 }) })).toThrow(
      matchError('invalid-option'),
    );
  });

  test('gives an extinction rate on its bound a band only from the data', () => {
    const slowing = simulateTree({ model: 'yule-decay', parameters: { lambda1: 2, alpha: 0.3 }, tips: 80, age: 3 });
    const bounded = api.fit(slowing, { model: 'birth-death' });
    expect(api.ratesThroughTime(bounded)).toMatchObject({
      bands: { extinction: null },
      warnings: [{ code: 'narrow-band' }],
    });
    const { lower, upper } = api.ratesThroughTime(bounded, { data: slowing }).bands.extinction;
    expect(lower[0]).toBe(0);
    expectRatio(upper[0], api.profile(slowing, bounded).intervals.mu[1], 0.03);
  });

  test('has the quantiles of a posterior as its band', () => {
    const posterior = api.samplePosterior(tree, { model: 'birth-death', samples: 200, seed: 1 });
    const { speciation, bands, bandMethod } = api.ratesThroughTime(posterior, { points: 2, level: 0.8 });
    expect(bandMethod).toBe('posterior');
    expectRatio(speciation[0], quantile(posterior.draws.lambda, 0.5), 0.02);
    expectRatio(bands.speciation.upper[0], quantile(posterior.draws.lambda, 0.9), 0.02);
  });

  test('has the means of simulated clades under diversity-dependent', () => {
    const choice = { model: 'diversity-dependent', parameters: { lambda: 1, mu: 0, capacity: 30 } };
    const rates = api.ratesThroughTime({ ...choice, origin: 3 }, { ages: [0, 3] });
    const tipCounts = api.simulate({ ...choice, age: 3, count: 3000, seed: 1 }).trees.map((drawn) => drawn.tipCount);
    expectRatio(rates.expectedDiversity[0], mean(tipCounts), 0.025);
    expectRatio(rates.expectedLineages[0], mean(tipCounts), 0.035);
    expectRatio(rates.speciation[0], mean(tipCounts.map((count) => count * (1 - count / 30))) / mean(tipCounts), 0.025);
    expectRatio(rates.pulledSpeciation[0], rates.speciation[0], 0.08);
    expect(rates.speciation[1]).toBeCloseTo(28 / 30, 12);
  });

  test.each(['time-shifts', 'time-dependent', 'diversity-dependent', 'protracted', 'birth-death-burst'])(
    'has bands around the curves of %s',
    (model) => {
      const parameters = { lambda: [0.1, 0.4], mu: [0.02, 0.02], shiftAges: [10] };
      const data = simulateTree({ model: 'time-shifts', parameters, tips: 60, age: 17 });
      const rates = api.ratesThroughTime(api.fit(data, { model }), { points: 11, data });
      for (const [index, rate] of rates.speciation.entries()) {
        expect(rates.bands.speciation.lower[index]).toBeLessThan(rate);
        expect(rates.bands.speciation.upper[index]).toBeGreaterThan(rate);
      }
    },
  );
});

test('a list of over a million points is refused', () => {
  const points = new Float64Array(1e6 + 1);
  const error = matchError('invalid-option', /at most 1,000,000/);
  expect(() => api.waitingTime({ model: 'exponential', parameters: { rate: 1 }, times: points })).toThrow(error);
  expect(() => api.estimatePulledSpeciation({ branchingTimes: [2, 1] }, { ages: points })).toThrow(error);
});
