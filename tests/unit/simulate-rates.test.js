import { expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';

const dated = parseTree('((A:1,B:1)AB:2,((C:1)mid:2):0);');
const count = 20_000;

/** The simulated lengths of each labelled branch. */
function simulateLengths(options) {
  const { trees } = api.simulateRates(dated, { count, seed: 1, ...options });
  return Object.fromEntries(dated.labels.map((label, node) => [label, trees.map(({ lengths }) => lengths[node])]));
}

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Within four standard errors. */
function expectMean(values, expected) {
  const error = Math.sqrt(mean(values.map((value) => (value - expected) ** 2)) / values.length);
  expect(Math.abs(mean(values) - expected)).toBeLessThan(4 * error);
}

const multiplyElements = (first, second) => first.map((value, index) => value * second[index]);

test('independent rates are lognormal about the given mean, one for each branch', () => {
  const { A, B, AB, C, mid } = simulateLengths({ model: 'independent', rate: 3, sd: 0.4 });
  expectMean(AB, 6);
  expectMean(multiplyElements(A, A), 9 * Math.exp(0.4 ** 2));
  expectMean(multiplyElements(A, B), 9);
  expectMean(multiplyElements(A, AB), 18);
  expect(mid).toEqual(C.map((length) => 2 * length));
});

test('autocorrelated rates diffuse about the given mean, and a branch has the mean of its ends', () => {
  const { A, B, AB } = simulateLengths({ model: 'autocorrelated', nu: 0.1 });
  expectMean(A, 1);
  // The rate at AB has mean square exp(2ν).
  expectMean(multiplyElements(A, B), Math.exp(0.2));
  expectMean(multiplyElements(AB, AB), 3 + Math.exp(0.2));
});

test('sites add Poisson noise', () => {
  for (const sites of [3, 500]) {
    const counts = simulateLengths({ model: 'independent', sd: 0, sites }).A.map((length) => length * sites);
    expect(counts.every((value) => Math.abs(value - Math.round(value)) < 1e-9)).toBe(true);
    expectMean(counts, sites);
    expectMean(
      counts.map((value) => (value - sites) ** 2),
      sites,
    );
  }
});

test('the default spread does not depend on the unit of time', () => {
  const simulateLength = (tree) => api.simulateRates(tree, { model: 'autocorrelated', seed: 2 }).trees[0].lengths[2];
  expect(simulateLength(parseTree('((A:100,B:100):200,C:300);'))).toBeCloseTo(100 * simulateLength(dated), 9);
});

test('keeps the labels and the root, and repeats by seed and in parts', () => {
  const star = parseTree('(A:1,B:1,C:1);');
  const { trees, seed } = api.simulateRates(star, { model: 'independent', count: 5 });
  expect(trees[4].tipLabels).toEqual(star.tipLabels);
  expect(api.summarize(trees[4]).rooted).toBe(true);
  expect(api.simulateRates(star, { model: 'independent', seed, first: 4 }).trees[0].lengths).toEqual(trees[4].lengths);
});

test.each([
  [dated, {}, 'invalid-option', 'model'],
  [dated, { model: 'independent', nu: 0.1 }, 'invalid-option', 'takes `sd`'],
  [dated, { model: 'autocorrelated', sd: 0.1 }, 'invalid-option', 'takes `nu`'],
  [dated, { model: 'independent', count: 1e9 }, 'limit', 'count'],
  [parseTree('((A,B),C);'), { model: 'independent' }, 'missing-lengths', ''],
  [parseTree('(A:1,B:2,C:3);'), { model: 'autocorrelated' }, 'unrooted', ''],
])('refuses case %#', (tree, options, code, message) => {
  expect(() => api.simulateRates(tree, options)).toThrow(matchError(code, message));
});
