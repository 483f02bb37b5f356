import { expect, test } from 'vitest';
import { api, matchError } from '../support/api.js';
import { datedModels, listFlatEntries, simulateTree, waitingTimeModels, withValue } from '../support/models.js';

const drop = 1.920729410347062;
const tree = simulateTree({ model: 'birth-death', parameters: { lambda: 1, mu: 0.6 }, tips: 150, age: 9 });

test.each([...datedModels, ...waitingTimeModels])(
  'the ends of the intervals of $model lie 1.92 below the maximum',
  (truth) => {
    const { parameters, ...options } = truth;
    const data = simulateTree({ ...truth, tips: 200, ...(datedModels.includes(truth) && { age: 5 }) });
    const fit = api.fit(data, options);
    const { intervals, curves, warnings } = api.profile(data, fit, { points: 7 });
    const nothingFixed = Object.fromEntries(
      Object.entries(parameters).map(([name, value]) => [name, value.map?.(() => null)]),
    );
    for (const [label, estimate] of listFlatEntries(fit.parameters)) {
      const [low, high] = intervals[label];
      expect(low <= estimate && estimate <= high, label).toBe(true);
      expect(Math.max(...curves[label].logLikelihood), label).toBeCloseTo(fit.logLikelihood, 3);
      expect(curves[label].values).toEqual([...curves[label].values].sort((a, b) => a - b));
      for (const [end, side] of [
        [low, 'lower'],
        [high, 'upper'],
      ]) {
        if (warnings.some(({ message }) => message.includes(`${label} reaches its ${side}`))) continue;
        const held = api.fit(data, { ...options, fixed: withValue(nothingFixed, label, end) });
        expect(fit.logLikelihood - held.logLikelihood, `${label}, ${side}`).toBeCloseTo(drop, 2);
      }
    }
  },
);

test('pure birth has the interval of its closed form, at any level', () => {
  const fit = api.fit(tree, { model: 'yule' });
  for (const end of api.profile(tree, fit, { level: 0.99 }).intervals.lambda) {
    const ratio = end / fit.parameters.lambda;
    expect(148 * (ratio - 1 - Math.log(ratio))).toBeCloseTo(6.6348966 / 2, 5);
  }
});

test('two parameters give a surface, empty where extinction passes speciation', () => {
  const fit = api.fit(tree, { model: 'birth-death' });
  const { x, y, logLikelihood, parameters } = api.profile(tree, fit, {
    parameters: ['lambda', 'mu'],
    points: 9,
  }).surface;
  expect([parameters, x.length, y.length]).toEqual([['lambda', 'mu'], 9, 9]);
  const expected = x.map((lambda) =>
    y.map((mu) =>
      mu > lambda ? null : expect.closeTo(api.logLikelihood(tree, { model: fit.model, parameters: { lambda, mu } }), 9),
    ),
  );
  expect(logLikelihood).toEqual(expected);
});

test('refuses a fixed or unknown parameter, and a fit of another tree', () => {
  const fit = api.fit(tree, { model: 'birth-death', fixed: { mu: 0.3 } });
  expect(Object.keys(api.profile(tree, fit).intervals)).toEqual(['lambda', ...Object.keys(fit.derived)]);
  expect(() => api.profile(tree, fit, { parameters: ['mu'] })).toThrow(matchError('invalid-option', 'fixed'));
  expect(() => api.profile(tree, fit, { parameters: ['nu'] })).toThrow(matchError('invalid-option', 'no parameter'));
  expect(() => api.profile(api.rescale(tree, { factor: 2 }), fit)).toThrow(
    matchError('invalid-option', 'not a maximum'),
  );
});

test.each([2, 3, 7])('follows the ridge of turnover to its end (tree %d)', (seed) => {
  const small = simulateTree({ model: 'birth-death', parameters: { lambda: 1, mu: 0.4 }, tips: 60, seed });
  const fit = api.fit(small, { model: 'protracted' });
  const { intervals, curves } = api.profile(small, fit, { parameters: ['initiation'], points: 9 });
  expect(intervals.initiation[1]).toBeGreaterThan(fit.parameters.initiation);
  for (const [index, initiation] of curves.initiation.values.entries()) {
    const held = api.fit(small, { model: 'protracted', fixed: { initiation } });
    expect(curves.initiation.logLikelihood[index]).toBeCloseTo(held.logLikelihood, 2);
  }
});
