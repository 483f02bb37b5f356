import * as cladence from 'cladence';
import { afterAll, describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';

const { compareMarginalLikelihoods, formatTraceLog, getDrawParameters } = cladence;
const source = { model: 'birth-death', parameters: { lambda: 0.5, mu: 0.2 }, tips: 30, seed: 3 };
const [tree, otherTree] = api.simulate({ ...source, count: 2 }).trees;
const samplePosterior = (data, options) => api.samplePosterior(data, { seed: 1, ...options });

const sum = (values) => values.reduce((total, value) => total + value, 0);
const createExponentialPrior = (rate) => ({ distribution: 'exponential', rate });
const createUniformPrior = (lower, upper) => ({ distribution: 'uniform', lower, upper });
const listWarningCodes = ({ warnings }) => warnings.map(({ code }) => code);

/** Integrates the posterior of `lambda` from `lower` to `upper` by the midpoint rule. */
function integrateLambda(data, { fixed, ...options }, computePriorKernel, lower = 0, upper = 2) {
  const values = Array.from({ length: 400 }, (_, index) => lower + ((index + 0.5) * (upper - lower)) / 400);
  const priors = values.map(computePriorKernel);
  const masses = values.map(
    (lambda, index) =>
      priors[index] * Math.exp(api.logLikelihood(data, { ...options, parameters: { ...fixed, lambda } })),
  );
  const computeMoment = (power) => sum(masses.map((mass, index) => mass * values[index] ** power)) / sum(masses);
  return {
    mean: computeMoment(1),
    sd: Math.sqrt(computeMoment(2) - computeMoment(1) ** 2),
    logMarginalLikelihood: Math.log(sum(masses) / sum(priors)),
  };
}

function expectAgreement(posterior, expected) {
  const { mean, sd, effectiveSampleSize } = posterior.parameters.lambda;
  expect(effectiveSampleSize).toBeGreaterThanOrEqual(2000);
  expect(Math.abs(mean - expected.mean)).toBeLessThan((4 * expected.sd) / Math.sqrt(2000));
  expect(Math.abs(sd / expected.sd - 1)).toBeLessThan(0.08);
  expect(Math.abs(posterior.logMarginalLikelihood - expected.logMarginalLikelihood)).toBeLessThan(0.03);
}

const gammaPrior = { distribution: 'gamma', shape: 3, rate: 12 };
const computeGammaKernel = (value) => value ** 2 * Math.exp(-12 * value);
const yule = { model: 'yule', priors: { lambda: gammaPrior } };

describe('against numerical integration', () => {
  test.for([
    [createExponentialPrior(8), (value) => Math.exp(-8 * value)],
    [gammaPrior, computeGammaKernel],
    [{ distribution: 'lognormal', meanLog: -1, sdLog: 0.4 }, (x) => Math.exp(-((Math.log(x) + 1) ** 2) / 0.32) / x],
    [{ distribution: 'normal', mean: 0.1, sd: 0.3 }, (value) => Math.exp(-((value - 0.1) ** 2) / 0.18)],
    [createUniformPrior(0.45, 0.9), () => 1],
  ])('a prior of %j beside a fixed parameter', ([prior, computeKernel]) => {
    const options = { model: 'birth-death', fixed: { mu: 0.2 } };
    const posterior = samplePosterior(tree, { ...options, priors: { lambda: prior } });
    expectAgreement(posterior, integrateLambda(tree, options, computeKernel, prior.lower, prior.upper));
    expect(posterior.priors).toEqual({ lambda: prior });
    expect(posterior.parameters).not.toHaveProperty('mu');
    expect(new Set(posterior.draws.mu)).toEqual(new Set([0.2]));
  });

  test('extinction may exceed speciation', () => {
    const options = { model: 'birth-death', fixed: { mu: 1 } };
    const posterior = samplePosterior(tree, { ...options, priors: { lambda: createUniformPrior(0.5, 0.9) } });
    expectAgreement(
      posterior,
      integrateLambda(tree, options, () => 1, 0.5, 0.9),
    );
  });

  test('independent trees multiply their likelihoods', () => {
    const options = { model: 'yule', independent: true, sampling: { scheme: 'uniform', fraction: [0.5, 0.9] } };
    const posterior = samplePosterior([tree, otherTree], { ...options, priors: yule.priors });
    expectAgreement(posterior, integrateLambda([tree, otherTree], options, computeGammaKernel));
    expect(posterior).toMatchObject({ tips: 60, trees: null, treeIndices: null });
  });

  test('a tree too small for a fit has a posterior', () => {
    const pair = parseTree('(A:2,B:2);');
    expectAgreement(samplePosterior(pair, yule), integrateLambda(pair, { model: 'yule' }, computeGammaKernel));
  });

  test.for([
    [[1, 1], 0.5],
    [[0.9, 0.1], 0.1],
  ])('a tree sample with weights %j mixes the posteriors of its trees', ([weights, slowShare]) => {
    const texts = [tree, api.rescale(tree, { factor: 3 })].map((entry) => api.writeTrees(entry));
    const { trees } = api.readTrees(texts.map((text, index) => `[&W ${weights[index]}] ${text}`).join('\n'));
    const parts = trees.map((entry) => integrateLambda(entry, { model: 'yule' }, computeGammaKernel));
    const mix = (getValue) => (1 - slowShare) * getValue(parts[0]) + slowShare * getValue(parts[1]);
    const mean = mix((part) => part.mean);
    const sd = Math.sqrt(mix((part) => part.sd ** 2 + part.mean ** 2) - mean ** 2);
    const posterior = samplePosterior(trees, yule);
    expectAgreement(posterior, { mean, sd, logMarginalLikelihood: mix((part) => part.logMarginalLikelihood) });
    expect(sum(posterior.treeIndices) / posterior.draws.lambda.length).toBeCloseTo(slowShare, 3);
    expect(posterior).toMatchObject({ tips: 30, trees: [{ index: 0 }, { index: 1, weight: slowShare }] });
  });
});

test('the effective sample size and the error of the marginal likelihood match the spread over seeds', () => {
  const posteriors = Array.from({ length: 40 }, (_, seed) =>
    samplePosterior(tree, { model: 'birth-death', samples: 300, seed }),
  );
  const computeVarianceRatio = (getEstimate, getVariance) => {
    const mean = sum(posteriors.map(getEstimate)) / posteriors.length;
    return sum(posteriors.map((entry) => (getEstimate(entry) - mean) ** 2)) / sum(posteriors.map(getVariance));
  };
  const ratios = [
    computeVarianceRatio(
      ({ parameters: { mu } }) => mu.mean,
      ({ parameters: { mu } }) => mu.sd ** 2 / mu.effectiveSampleSize,
    ),
    computeVarianceRatio(
      (entry) => entry.logMarginalLikelihood,
      (entry) => entry.logMarginalLikelihoodError ** 2,
    ),
  ];
  for (const ratio of ratios) expect(Math.abs(Math.log(ratio))).toBeLessThan(Math.log(2));
});

describe('priors', () => {
  test.for([
    [{ model: 'birth-death' }, { lambda: -1, mu: -1 }],
    [{ model: 'weibull' }, { shape: 0, scale: 1 }],
    [
      { model: 'time-dependent', fixed: { mu: 0, beta: 0 } },
      { lambda: -1, alpha: -1 },
    ],
  ])('the defaults of %j follow the unit of time', ([options, timePowers]) => {
    const [original, rescaled] = [1, 1e4].map((factor) => samplePosterior(api.rescale(tree, { factor }), options));
    for (const [label, power] of Object.entries(timePowers)) {
      const { median, sd } = original.parameters[label];
      expect(Math.abs(rescaled.parameters[label].median / 1e4 ** power - median), label).toBeLessThan(0.15 * sd);
    }
    expect(rescaled.logMarginalLikelihood + 28 * Math.log(1e4)).toBeCloseTo(original.logMarginalLikelihood, 1);
  });

  test('the returned priors reproduce the result, which survives JSON', () => {
    const options = { model: 'coxian', phases: 2, samples: 200 };
    const posterior = samplePosterior(tree, options);
    expect(JSON.parse(JSON.stringify(posterior))).toEqual(posterior);
    expect(samplePosterior(tree, { ...options, priors: posterior.priors })).toEqual(posterior);
    expect(posterior.draws['rates[0]'].every((rate, index) => rate >= posterior.draws['rates[1]'][index])).toBe(true);
  });

  test("one for a list's entry overrides that of the list, and the phases then keep their order", () => {
    const priors = { 'rates[0]': createUniformPrior(0.1, 0.5), rates: createUniformPrior(1, 3) };
    const posterior = samplePosterior(tree, { model: 'coxian', phases: 2, samples: 200, priors });
    expect(posterior.priors).toMatchObject({ 'rates[0]': priors['rates[0]'], 'rates[1]': priors.rates });
    expect(Math.max(...posterior.draws['rates[0]'])).toBeLessThan(0.5);
  });

  test('a parameter that the data cannot inform keeps its prior, with a warning', () => {
    const priors = { beta: { distribution: 'normal', mean: -0.5, sd: 0.2 } };
    const posterior = samplePosterior(tree, { model: 'time-dependent', fixed: { alpha: 0, mu: 0 }, priors });
    expect(posterior.parameters.beta).toMatchObject({ mean: expect.closeTo(-0.5, 1), sd: expect.closeTo(0.2, 1) });
    expect(posterior.parameters.beta.priorOverlap).toBeGreaterThan(0.88);
    expect(posterior.warnings).toEqual([{ code: 'prior-dominated', message: expect.stringContaining('beta') }]);
  });

  test('a very diffuse prior lowers the marginal likelihood by its width', () => {
    const [narrow, wide] = [10, 1e6].map((upper) =>
      samplePosterior(tree, {
        model: 'birth-death',
        priors: { lambda: createUniformPrior(0, upper), mu: createUniformPrior(0, upper) },
      }),
    );
    expect(narrow.logMarginalLikelihood - wide.logMarginalLikelihood).toBeCloseTo(2 * Math.log(1e5), 1);
  });
});

test.for([
  [{ priors: { speciation: createExponentialPrior(1) } }, "no parameter 'speciation'"],
  [{ priors: { mu: createExponentialPrior(0) } }, 'priors.mu.rate'],
  [{ priors: { mu: { distribution: 'cauchy' } } }, 'priors.mu.distribution'],
  [{ priors: { mu: { distribution: 'gamma', rate: 1 } } }, 'priors.mu.shape is required'],
  [{ priors: { mu: createUniformPrior(2, 1) } }, '`lower` below `upper`'],
  [{ priors: { mu: createUniformPrior(-1, 1) } }, 'priors.mu.lower must be at least 0'],
  [{ priors: { mu: { distribution: 'normal', mean: -10, sd: 1 } } }, 'priors.mu gives a probability below'],
  [{ priors: { mu: createExponentialPrior(1) }, fixed: { mu: 0 } }, '`fixed` holds'],
  [{ fixed: { lambda: 1, mu: 0 } }, 'holds every parameter'],
  [{ samples: 1e6 }, 'samples must be a whole number from 1 to 100000'],
  [{ maxEvaluations: 10 }, 'maxEvaluations'],
])('%j is refused', ([options, message]) => {
  expect(() => samplePosterior(tree, { model: 'birth-death', ...options })).toThrow(
    matchError('invalid-option', message),
  );
});

test('too many parameters, and data with no probability, are refused', () => {
  const shiftAges = Array.from({ length: 40 }, (_, index) => 0.1 * (index + 1));
  expect(() => samplePosterior(tree, { model: 'episodic', shiftAges })).toThrow(matchError('limit', 'up to 64'));
  expect(() => samplePosterior(tree, { model: 'birth-death', fixed: { lambda: 0 } })).toThrow(
    matchError('unsuitable-tree', 'no probability'),
  );
});

test('a model with a discontinuous likelihood is refused', () => {
  expect(() => samplePosterior(tree, { model: 'time-shifts' })).toThrow(matchError('invalid-option', 'discontinuous'));
});

test('a sampler that runs out of evaluations says so', () => {
  const posterior = samplePosterior(tree, { model: 'birth-death', samples: 50_000, maxEvaluations: 10_000 });
  expect(posterior.converged).toBe(false);
  expect(listWarningCodes(posterior)).toContain('not-converged');
  expect(posterior.diagnostics.evaluationCount).toBeLessThanOrEqual(10_000);
});

test('rates at which the solver fails are reported', () => {
  const wide = { distribution: 'lognormal', meanLog: 0, sdLog: 6 };
  const options = {
    model: 'protracted',
    separateExtinction: true,
    samples: 200,
    priors: { initiation: wide, extinction: wide },
  };
  expect(samplePosterior(tree, options).diagnostics.solverFailureCount).toBeGreaterThan(0);
});

describe('the draws', () => {
  const options = { model: 'episodic', shiftAges: [2], sampling: { scheme: 'uniform', fraction: 0.8 } };
  const posterior = samplePosterior(tree, { ...options, fixed: { mu: [null, 0.1] }, level: 0.8 });

  test('have the log-likelihoods of their parameters', () => {
    for (const index of [0, 1000, posterior.logLikelihoods.length - 1]) {
      const parameters = getDrawParameters(posterior, index);
      expect(api.logLikelihood(tree, { ...options, parameters })).toBeCloseTo(posterior.logLikelihoods[index], 2);
    }
    expect(() => getDrawParameters(posterior, 1e9)).toThrow(matchError('invalid-option', 'drawIndex'));
  });

  test('give the intervals, and densities that integrate to their probability', () => {
    for (const [label, { interval }] of Object.entries(posterior.parameters)) {
      const isInside = (value) => value >= interval[0] && value <= interval[1];
      expect(posterior.draws[label].filter(isInside).length / posterior.draws[label].length).toBeCloseTo(0.8, 2);
      const { values, posterior: densities, isLogScale } = posterior.densities[label];
      const step = isLogScale ? Math.log(values[1] / values[0]) : values[1] - values[0];
      expect(step * sum(densities.filter((_, index) => isInside(values[index]))), label).toBeCloseTo(0.8, 1);
    }
  });

  test('come with the density of the prior', () => {
    const { values, prior } = samplePosterior(tree, yule).densities.lambda;
    expect(Math.abs(prior[30] / ((12 ** 3 / 2) * computeGammaKernel(values[30])) - 1)).toBeLessThan(0.15);
  });

  test('are written as a trace log', () => {
    const [header, ...rows] = formatTraceLog(posterior)
      .trimEnd()
      .split('\n')
      .map((line) => line.split('\t'));
    expect(header.slice(0, 5)).toEqual(['state', 'likelihood', 'lambda[0]', 'lambda[1]', 'mu[0]']);
    expect(rows.map((row) => Number(row[0]))).toEqual([...posterior.logLikelihoods.keys()]);
    expect(rows.map((row) => Number(row[4]))).toEqual(posterior.draws['mu[0]']);
    expect(() => formatTraceLog(api.fit(tree, options))).toThrow(matchError('invalid-option', 'samplePosterior'));
  });
});

describe('compareMarginalLikelihoods', () => {
  const fromTree = samplePosterior(tree, yule);

  test('gives Bayes factors, best first', () => {
    const options = { model: 'birth-death', fixed: { mu: 0.6 } };
    const posteriors = [samplePosterior(tree, { ...options, priors: yule.priors }), fromTree];
    const [worse, better] = [options, { model: 'yule' }].map((entry) =>
      integrateLambda(tree, entry, computeGammaKernel),
    );
    const expected = worse.logMarginalLikelihood - better.logMarginalLikelihood;
    const { rows } = compareMarginalLikelihoods(posteriors);
    expect(rows[0]).toMatchObject({ index: 1, model: 'yule', logBayesFactor: 0 });
    expect(Math.abs(rows[1].logBayesFactor - expected)).toBeLessThan(4 * rows[1].error);
    expect(rows[1].probability).toBeCloseTo(1 / (1 + Math.exp(-expected)), 2);
  });

  test('takes a tree and its branching times as the same data', () => {
    const fromAges = samplePosterior({ branchingTimes: api.branchingTimes(tree) }, yule);
    expect(compareMarginalLikelihoods([fromTree, fromAges]).rows[1].logBayesFactor).toBeGreaterThan(-0.03);
  });

  test('refuses other trees and other conditions', () => {
    const compareWith = (data, options) => () => compareMarginalLikelihoods([fromTree, samplePosterior(data, options)]);
    expect(compareWith(otherTree, yule)).toThrow(matchError('invalid-option', 'different trees'));
    expect(compareWith(tree, { ...yule, condition: 'taxa' })).toThrow(matchError('invalid-option', 'conditions'));
  });
});

describe('on workers', () => {
  afterAll(() => cladence.configure({ workers: undefined }));
  const traits = Object.fromEntries(tree.tipLabels.map((label, index) => [label, index < 12 ? 'a' : 'b']));
  const calls = [
    [tree, { model: 'protracted', samples: 200, seed: 1 }],
    [tree, { model: 'trait-independent', traits, samples: 200, seed: 1 }],
    [[1, 2, 3].map((factor) => api.rescale(tree, { factor })), { model: 'birth-death', samples: 200, seed: 1 }],
  ];

  test.for([1, 2, 4])('%i give the bits of the sync entry, with rising progress', async (workers) => {
    cladence.configure({ workers });
    for (const [data, options] of calls) {
      const shares = [];
      const onProgress = ({ done, total }) => shares.push(done / total);
      expect(await cladence.samplePosterior(data, { ...options, onProgress })).toEqual(samplePosterior(data, options));
      expect([shares[0], shares.at(-1)]).toEqual([0, 1]);
      expect(shares.length).toBeGreaterThan(10);
      expect(shares).toEqual([...new Set(shares)].sort((a, b) => a - b));
    }
  });

  test("an abort rejects with the signal's reason", async () => {
    const controller = new AbortController();
    const control = { signal: controller.signal, onProgress: ({ done }) => done > 0 && controller.abort('stopped') };
    await expect(cladence.samplePosterior(tree, { model: 'weibull', ...control })).rejects.toBe('stopped');
  });
});
