import { expect, test } from 'vitest';
import { api } from '../support/api.js';

const lineageShifts = { model: 'lineage-shifts', parameters: { lambda: 0.1, mu: 0.03, sigma: 0.9, shiftRate: 0.03 } };
const coxian = { model: 'coxian-extinction', parameters: { rates: [3, 1.5, 0.05], advance: [1, 0.3], mu: 0.15 } };

function summarizeSample(trees, statistic) {
  const values = trees.map((tree) => api.summarize(tree)[statistic]);
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  return { mean, variance: values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length ** 2 };
}

test.each([
  { ...lineageShifts, age: 18 },
  { ...coxian, age: 13 },
])('$model with tips and age matches the trees of that age which happen to have those tips', (options) => {
  const expected = Array.from({ length: 45 }, (_, seed) =>
    api.simulate({ ...options, count: 2000, seed }).trees.filter(({ tipCount }) => Math.abs(tipCount - 100) <= 10),
  ).flat();
  const conditioned = [...Map.groupBy(expected, ({ tipCount }) => tipCount)].flatMap(
    ([tips, { length }]) => api.simulate({ ...options, tips, count: length, seed: tips }).trees,
  );
  expect(conditioned.length).toBeGreaterThan(2000);
  for (const statistic of ['gamma', 'colless', 'totalLength']) {
    const [actual, reference] = [conditioned, expected].map((trees) => summarizeSample(trees, statistic));
    expect(Math.abs(actual.mean - reference.mean)).toBeLessThan(4 * Math.sqrt(actual.variance + reference.variance));
  }
});

test.each([
  ['far fewer tips than the age gives', { ...lineageShifts, tips: 500, age: 400 }],
  ['far more tips than the age gives', { ...lineageShifts, tips: 5000, age: 5 }],
  ['a clade in decline', { ...coxian, parameters: { ...coxian.parameters, mu: 0.6 }, tips: 2000 }],
])('a size that the process almost never reaches is simulated: %s', (_title, options) => {
  const [tree] = api.simulate({ ...options, seed: 1 }).trees;
  expect(tree.tipCount).toBe(options.tips);
  expect(api.summarize(tree).height).toEqual(options.age ? expect.closeTo(options.age, 6) : expect.any(Number));
});
