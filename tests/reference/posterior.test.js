import { describe, expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { testReferenceCases } from '../support/reference.js';
import { hasShared, readSharedData } from '../support/shared.js';

for (const seed of [1, 2, 3, 2 ** 40]) {
  describe(`seed ${seed}`, () => {
    testReferenceCases('posterior', (entry) => ({ ...entry, options: { ...entry.options, seed } }));
  });
}

const listSteps = (first, step, count) => Array.from({ length: count }, (_, index) => first + step * index);

test.skipIf(!hasShared)('the two maxima of protracted on primates have the masses of a grid sum', () => {
  const tree = parseTree(readSharedData('trees/primates-fabre.nwk'));
  const choice = { model: 'protracted', sampling: { scheme: 'uniform', totalSpecies: 376 } };
  const [meanLog, sdLog] = [1, 3];
  const computeLogScalePrior = (value) =>
    Math.exp(-0.5 * ((Math.log(value) - meanLog) / sdLog) ** 2) / (sdLog * Math.sqrt(2 * Math.PI));
  // The maxima are at an extinction of 0.63 and of 8.9.
  const boundary = Math.exp(0.75);

  const logOffset = -800;
  const masses = [0, 0];
  for (const extinction of listSteps(-3.5, 0.5, 17).map(Math.exp)) {
    for (const initiation of listSteps(extinction - 0.015, 0.0125, 11)) {
      for (const position of listSteps(-1.2, 0.2, 20)) {
        const completion = Math.exp(Math.sinh(position) - 2);
        const logLikelihood = api.logLikelihood(tree, {
          ...choice,
          parameters: { initiation, completion, extinction },
        });
        const prior = [initiation, completion, extinction].map(computeLogScalePrior).reduce((a, b) => a * b);
        const volume = 0.5 * (0.0125 / initiation) * 0.2 * Math.cosh(position);
        masses[Number(extinction > boundary)] += Math.exp(logLikelihood - logOffset) * prior * volume;
      }
    }
  }
  const total = masses[0] + masses[1];
  expect(masses[1] / total).toBeGreaterThan(0.1);

  const prior = { distribution: 'lognormal', meanLog, sdLog };
  for (const seed of [1, 2]) {
    const priors = { initiation: prior, completion: prior, extinction: prior };
    const { draws, logMarginalLikelihood, converged } = api.samplePosterior(tree, { ...choice, priors, seed });
    const highShare = draws.extinction.filter((value) => value > boundary).length / draws.extinction.length;
    expect(converged).toBe(true);
    expect(Math.abs(highShare - masses[1] / total)).toBeLessThan(0.03);
    expect(Math.abs(logMarginalLikelihood - Math.log(total) - logOffset)).toBeLessThan(0.04);
  }
});
