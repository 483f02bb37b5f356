import { readTrees } from 'cladence';
import { describe, expect, test } from 'vitest';
import { api, matchError } from '../support/api.js';

test('pooling small pure-birth trees recovers a beta of 0, which their single estimates overshoot', () => {
  const { trees } = api.simulate({ model: 'yule', parameters: { lambda: 1 }, tips: 10, count: 1000, seed: 1 });
  const pooled = api.estimateBeta(trees);
  expect(pooled.standardError).toBeLessThan(0.1);
  expect(Math.abs(pooled.beta)).toBeLessThan(3 * pooled.standardError);
  const single = trees.map((tree) => api.estimateBeta(tree).beta).sort((a, b) => a - b);
  expect(single[500]).toBeGreaterThan(Math.max(0, pooled.interval[1]));
});

describe('the pooling guard', () => {
  const readSet = (text) => api.readTrees(text).trees;
  const sample = readSet('((((A,B),C),(D,E)),(F,G));((((A,C),B),(D,F)),(E,G));((((B,C),A),(D,E)),(F,G));');
  const numbered = readSet('(((t2,t1),t3),(t4,t5));(((t3,t1),t2),(t4,t5));(((t2,t3),t1),(t4,t5));');
  const simulated = api.simulate({ model: 'yule', parameters: { lambda: 1 }, tips: 12, count: 5, seed: 1 }).trees;

  test.each([
    ['a tip dropped from one tree', sample.with(1, api.dropTips(sample[1], ['A']))],
    ['clades of different sizes', sample.map((tree) => api.extractClade(tree, { tips: ['A', 'E'] }))],
    ['an unrelated tree among them', [...readSet('((W,X),(Y,Z));'), ...sample]],
    ['numbered tips, one of them dropped', numbered.with(0, api.dropTips(numbered[0], ['t5']))],
    ['copies of one simulated tree', readSet(api.writeTrees([simulated[0], api.rescale(simulated[0], { factor: 2 })]))],
  ])('refuses a sample with %s', (_, trees) => {
    expect(() => api.estimateBeta(trees)).toThrow(matchError('same-taxa', /Trees \d and \d share/));
    expect(api.estimateBeta(trees, { independent: true }).splits).toBeGreaterThan(0);
  });

  test.each([
    ['clades that share an outgroup', '(((A,B),(C,D)),Out);(((E,F),(G,H)),Out);'],
    ["another simulator's numbered tips", '(((t2,t1),t3),(t4,t5));((t3,t1),(t4,t2));'],
  ])('pools %s', (_, text) => {
    expect(api.estimateBeta(readSet(text)).splits).toBeGreaterThan(1);
  });

  test.each(['newick', 'nexus'])('pools simulated trees that were written as %s and read back', async (format) => {
    const text = api.writeTrees(simulated, { format, annotations: false });
    for (const trees of [readSet(text), (await readTrees(text)).trees]) {
      expect(trees.map((tree) => tree.simulated)).toEqual([true, true, true, true, true]);
      expect(api.estimateBeta(trees)).toEqual(api.estimateBeta(simulated));
    }
  });
});
