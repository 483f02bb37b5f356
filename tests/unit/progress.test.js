import { afterEach, expect, test, vi } from 'vitest';
import { api } from '../support/api.js';

const [tree] = api.simulate({ model: 'birth-death', parameters: { lambda: 1, mu: 0.5 }, tips: 50, seed: 1 }).trees;

/** Makes each reading of the clock a second later than the last, so that every step counts as long. */
function speedUpClock() {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => {
    now += 1000;
    return now;
  });
}

afterEach(() => vi.restoreAllMocks());

test.each([
  ['fit', { model: 'birth-death' }],
  ['compareModels', { models: ['yule', 'birth-death', 'weibull'] }],
  ['samplePosterior', { model: 'yule', samples: 100, seed: 1 }],
])('progress moves within a long step of %s, never backwards, and the result is unchanged', (name, options) => {
  const expected = api[name](tree, options);
  speedUpClock();
  const reports = [];
  expect(api[name](tree, { ...options, onProgress: (progress) => reports.push(progress) })).toEqual(expected);
  const { total } = reports.at(-1);
  const values = reports.filter((report) => report.total === total).map(({ done }) => done);
  expect(new Set(values).size).toBeGreaterThan(10);
  expect(values).toEqual(values.toSorted((a, b) => a - b));
  expect(values.at(-1)).toBe(total);
});

test('an exception of onProgress within a step ends the call, and the next call works', () => {
  speedUpClock();
  const failure = new Error('stop');
  const onProgress = vi.fn().mockImplementationOnce(() => {
    throw failure;
  });
  expect(() => api.fit(tree, { model: 'birth-death', onProgress })).toThrow(failure);
  expect(api.fit(tree, { model: 'birth-death' }).converged).toBe(true);
});
