// Count and stratified sampling, and pooled trees.
import { describe, expect, test } from 'vitest';
import { api, matchError } from '../support/api.js';
import { computeStandardError, datedModels, mean, simulateTree } from '../support/models.js';
import { expectZeroScore } from '../support/score.js';

const birthDeath = { model: 'birth-death', parameters: { lambda: 1, mu: 0.6 } };
const createStratified = (totalSpecies, cutoffAge) => ({ scheme: 'stratified', totalSpecies, cutoffAge });

/** Returns the change that count or stratified sampling makes to the log-likelihood of `birthDeath`, by running sums. */
function computeSamplingTerm([crownAge, ...ages], { scheme, totalSpecies, cutoffAge }) {
  const tipCount = ages.length + 2;
  const missingCount = totalSpecies - tipCount;
  const youngAges = scheme === 'count' ? [crownAge, crownAge, ...ages] : ages.filter((age) => age < cutoffAge);
  const factors = [...youngAges, ...youngAges, ...Array(tipCount - youngAges.length).fill(cutoffAge)];
  const logSums = new Float64Array(missingCount + 1).fill(-Infinity).fill(0, 0, 1);
  for (const age of factors) {
    const logY = -Math.log1p(0.4 / Math.expm1(0.4 * age));
    for (let count = 1; count <= missingCount; count++) {
      const term = logY + logSums[count - 1];
      logSums[count] = Math.max(term, logSums[count]) + Math.log1p(Math.exp(-Math.abs(term - logSums[count])));
    }
  }
  return youngAges.reduce((sum, _, index) => sum - Math.log1p(missingCount / (index + 1)), logSums[missingCount]);
}

describe('the sum over missing species', () => {
  const ageLists = [
    [9],
    [30, 0.01],
    [12, 11.9, 1, 1, 1],
    [...api.branchingTimes(simulateTree({ ...birthDeath, tips: 60 }))],
  ];

  test.each([1, 40, 1600, 20_000])('equals running sums with %i missing', (missingCount) => {
    for (const branchingTimes of ageLists) {
      const totalSpecies = branchingTimes.length + 1 + missingCount;
      const complete = api.logLikelihood({ branchingTimes }, birthDeath);
      const schemes = [0.005, 1.5, 8].map((cutoffAge) => createStratified(totalSpecies, cutoffAge));
      for (const sampling of [{ scheme: 'count', totalSpecies }, ...schemes]) {
        if (sampling.cutoffAge > branchingTimes[0]) continue;
        const expected = complete + computeSamplingTerm(branchingTimes, sampling);
        const actual = api.logLikelihood({ branchingTimes }, { ...birthDeath, sampling });
        expect(Math.abs(actual - expected)).toBeLessThan(1e-8 + 1e-11 * Math.abs(expected));
      }
    }
  });

  test('has no limit on tips times missing species', () => {
    const truth = { model: 'birth-death', parameters: { lambda: 1e5, mu: 1e5 - 0.4 } };
    const tree = simulateTree({ ...truth, tips: 20_000, age: 22, sampling: { scheme: 'uniform', fraction: 1e-5 } });
    const count = api.fit(tree, { model: 'birth-death', sampling: { scheme: 'count', totalSpecies: 2e9 } });
    const uniform = api.fit(tree, { model: 'birth-death', sampling: { scheme: 'uniform', fraction: 1e-5 } });
    expect(count.parameters.lambda / uniform.parameters.lambda).toBeCloseTo(1, 2);
    expect(count.derived.netDiversification).toBeCloseTo(uniform.derived.netDiversification, 3);
  });
});

describe('stratified sampling', () => {
  test.each(datedModels)('is diversified with the cutoff just below the youngest split ($model)', (truth) => {
    const tree = simulateTree({ ...truth, tips: 20, age: 3, sampling: { scheme: 'diversified', totalSpecies: 90 } });
    const cutoffAge = api.branchingTimes(tree).at(-1) * (1 - 1e-12);
    expect(api.logLikelihood(tree, { ...truth, sampling: createStratified(90, cutoffAge) })).toBeCloseTo(
      api.logLikelihood(tree, { ...truth, sampling: { scheme: 'diversified', totalSpecies: 90 } }),
      7,
    );
  });

  test.each(datedModels)('has zero mean score ($model)', (truth) => {
    for (const origin of [{ age: 3 }, { stemAge: 3 }]) {
      const options = { ...truth, stemAge: origin.stemAge, condition: 'taxa', sampling: createStratified(60, 1.6) };
      const simulateBatch = (seed) => api.simulate({ ...options, ...origin, tips: 45, seed, count: 20 }).trees;
      expectZeroScore(Array.from({ length: 30 }, (_, seed) => ({ trees: simulateBatch(seed), options })));
    }
  });

  test('keeps every split older than the cutoff', () => {
    const countOldSplits = (options) =>
      api
        .simulate({ ...birthDeath, ...options, age: 9, seed: 1, count: 400 })
        .trees.map((tree) => api.branchingTimes(tree).filter((age) => age > 5).length);
    const complete = countOldSplits({ tips: 200 });
    const sampled = countOldSplits({ tips: 50, sampling: createStratified(200, 5) });
    expect(Math.abs(mean(sampled) - mean(complete))).toBeLessThan(6 * computeStandardError(complete));
  });

  test.each(['tips', 'age', 'both'])('gives a bootstrap around the estimate, conditioned on %s', (conditionOn) => {
    // Half the replicates have more lineages at the cutoff than the tree has tips.
    const tree = simulateTree({
      ...birthDeath,
      tips: 80,
      age: 13,
      sampling: { scheme: 'diversified', totalSpecies: 800 },
    });
    const sampling = createStratified(800, api.branchingTimes(tree).at(-1) * 0.999);
    const fit = api.fit(tree, { model: 'birth-death', sampling, fixed: { mu: 0.6 } });
    const { parameters, failures } = api.bootstrap(tree, fit, { conditionOn, replicates: 100, seed: 1 });
    expect(failures).toEqual([]);
    expect(Math.abs(parameters.lambda.bias)).toBeLessThan(parameters.lambda.standardError / 2);
  });

  test('refuses fewer tips than there are lineages at the cutoff', () => {
    expect(() => simulateTree({ ...birthDeath, tips: 10, age: 9, sampling: createStratified(1e6, 0.1) })).toThrow(
      matchError('limit', 'lineages are alive at `sampling.cutoffAge`'),
    );
  });
});

describe('a pooled fit of trees of many ages is a maximum of the exact likelihood', () => {
  const parameters = { lambda0: 0.9, lambda1: 3, alpha: 2, mu: 0.5 };
  const trees = Array.from({ length: 300 }, (_, seed) =>
    simulateTree({ model: 'birth-death-burst', parameters, age: 1 + seed / 100, seed }),
  );
  const diversified = { scheme: 'diversified', totalSpecies: trees.map((tree) => tree.tipCount + 2) };

  test.each([{}, { condition: 'taxa' }, { sampling: diversified }])('case %#', (scheme) => {
    const options = { model: 'birth-death-burst', independent: true, ...scheme };
    const fit = api.fit(trees, options);
    expect(fit.converged).toBe(true);
    for (const [name, value] of Object.entries(fit.parameters)) {
      if (fit.standardErrors[name] === null) continue;
      for (const factor of [0.999, 1.001]) {
        const moved = { ...fit.parameters, [name]: value * factor };
        expect(api.logLikelihood(trees, { ...options, parameters: moved })).toBeLessThan(fit.logLikelihood);
      }
    }
  });
});
