import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { createRandom, formatNewick, listNodes, listTips, randomShape } from '../support/shapes.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The definition, term by term. */
function createDirectLogLikelihood(shape) {
  const splits = listNodes(shape)
    .filter((node) => node.children.length === 2)
    .map((node) => node.children.map((child) => listTips(child).length))
    .filter(([left, right]) => left + right >= 4);
  const tips = listTips(shape).length;
  return (beta) => {
    const weights = [0, 1];
    for (let size = 1; size < tips; size++) weights.push((weights[size] * (beta + size + 1)) / (size + 1));
    const sumWeights = (size) => sum(weights.slice(1, size).map((weight, index) => weight * weights[size - 1 - index]));
    return sum(splits.map(([left, right]) => Math.log((weights[left] * weights[right]) / sumWeights(left + right))));
  };
}

test('the likelihood is the direct sum, and no point of the range beats the estimate', async () => {
  await fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 12, max: 600 }), fc.constantFrom(0, 0.2), (seed, tips, polytomies) => {
      const shape = randomShape(tips, createRandom(seed), { polytomies });
      const direct = createDirectLogLikelihood(shape);
      fc.pre(direct(0) < 0);
      const { curve, logLikelihood } = api.estimateBeta(parseTree(formatNewick(shape)), { curve: true });
      for (const point of [10, 50, 100]) expect(curve.logLikelihood[point]).toBeCloseTo(direct(curve.beta[point]), 8);
      for (let beta = -1.95; beta < 10; beta += 0.35) expect(direct(beta)).toBeLessThan(logLikelihood + 1e-9);
    }),
    { seed: 1, numRuns: 60 },
  );
});
