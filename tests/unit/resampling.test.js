import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { datedModels, listFlatEntries, mean, simulateTree, waitingTimeModels } from '../support/models.js';
import { hasShared, readSharedData } from '../support/shared.js';

const tree = simulateTree({ model: 'birth-death', parameters: { lambda: 1, mu: 0.7 }, tips: 200, age: 12 });
const yule = api.fit(tree, { model: 'yule' });
const birthDeath = api.fit(tree, { model: 'birth-death' });

describe('bootstrap', () => {
  test('of pure birth, given the tips, has the bias and spread of an inverse gamma', () => {
    const small = simulateTree({ model: 'yule', parameters: { lambda: 1 }, tips: 12 });
    const fit = api.fit(small, { model: 'yule' });
    // The total length is gamma with shape n - 1, and the estimate is n - 2 over it.
    const { lambda } = api.bootstrap(small, fit, { replicates: 4000, seed: 1, conditionOn: 'tips' }).parameters;
    expect(lambda.standardError / lambda.estimate).toBeCloseTo(1 / 3, 1);
    expect(Math.abs(lambda.bias)).toBeLessThan((4 * lambda.standardError) / Math.sqrt(4000));
    expect(lambda.bias).toBeCloseTo(mean(lambda.replicates) - fit.parameters.lambda, 12);
    expect(lambda.biasCorrected).toBeCloseTo(lambda.estimate - lambda.bias, 12);
  });

  test.each([...datedModels, ...waitingTimeModels])(
    'covers every parameter and derived value of $model',
    ({ parameters, ...options }) => {
      const fit = api.fit(tree, options);
      const result = api.bootstrap(tree, fit, { replicates: 6, seed: 1 });
      expect(result.failures).toEqual([]);
      expect(Object.keys(result.parameters).sort()).toEqual(
        listFlatEntries(parameters)
          .map(([label]) => label)
          .sort(),
      );
      expect(Object.keys(result.derived)).toEqual(Object.keys(fit.derived));
      for (const { interval, biasCorrected } of Object.values(result.parameters)) {
        expect(interval[0]).toBeLessThanOrEqual(interval[1]);
        expect(biasCorrected).toBeGreaterThanOrEqual(0);
      }
    },
  );

  test.each([
    [{ model: 'yule' }, 'lambda', 'tips'],
    [{ model: 'yule', condition: 'taxa' }, 'lambda', 'both'],
    [{ model: 'yule-decay' }, 'lambda1', 'age'],
    [{ model: 'yule-decay', sampling: { scheme: 'count', totalSpecies: 150 } }, 'lambda1', 'age'],
  ])('varies as much as the likelihood says, for %j', (options, name, conditionOn) => {
    const parameters = options.model === 'yule' ? { lambda: 1 } : { lambda1: 1.5, alpha: 0.3 };
    const simulatedTree = simulateTree({ ...options, parameters, tips: options.sampling ? 100 : 150, age: 4.3 });
    const fit = api.fit(simulatedTree, options);
    const result = api.bootstrap(simulatedTree, fit, { replicates: 400, seed: 1 });
    expect(result.conditionOn).toBe(conditionOn);
    const [low, high] = result.parameters[name].interval;
    const widths = (high - low) / (2 * 1.96 * fit.standardErrors[name]);
    expect(widths).toBeGreaterThan(0.85);
    expect(widths).toBeLessThan(1.5);
  });

  test('keeps the tips too where a poor fit expects far more for the age', () => {
    const old = simulateTree({ model: 'critical', parameters: { lambda: 1 }, tips: 100, age: 100 });
    const result = api.bootstrap(old, api.fit(old, { model: 'yule-decay' }), { replicates: 5, seed: 1 });
    expect(result).toMatchObject({ conditionOn: 'both', failures: [] });
  });

  test('keeps the sampling and the stems of a set', () => {
    const options = {
      model: 'birth-death',
      sampling: { scheme: 'diversified', totalSpecies: [300, 400] },
      stemAge: [13, 14],
    };
    const trees = [0, 1].map((index) =>
      simulateTree({
        model: options.model,
        parameters: { lambda: 1, mu: 0.6 },
        tips: 100,
        seed: index,
        stemAge: options.stemAge[index],
        sampling: { scheme: 'diversified', totalSpecies: options.sampling.totalSpecies[index] },
      }),
    );
    const fit = api.fit(trees, options);
    const { lambda } = api.bootstrap(trees, fit, { replicates: 200, seed: 1 }).parameters;
    expect(Math.abs(lambda.bias)).toBeLessThan(lambda.standardError / 2);
    expect(lambda.standardError / fit.standardErrors.lambda).toBeCloseTo(1, 0);
  });

  test('counts and reports the replicates that fail', () => {
    const tiny = parseTree('((a:1,b:1):1,c:2);');
    const result = api.bootstrap(tiny, api.fit(tiny, { model: 'yule' }), {
      replicates: 100,
      seed: 1,
      conditionOn: 'age',
    });
    expect(result.failures.length + result.parameters.lambda.replicates.length).toBe(100);
    expect(result.failures[0]).toMatchObject({ code: 'too-few-tips', replicate: expect.any(Number) });
    expect(result.warnings[0].code).toBe('failed-replicates');
  });

  test.skipIf(!hasShared)(
    'gives the primates the published spread of the duration',
    () => {
      const primates = parseTree(readSharedData('trees/primates-fabre.nwk'));
      const fit = api.fit(primates, { model: 'protracted', sampling: { scheme: 'count', totalSpecies: 376 } });
      const { standardError } = api.bootstrap(primates, fit, { replicates: 200, seed: 1 }).derived.meanDuration;
      expect(Math.abs(standardError - 0.14)).toBeLessThan(0.04);
    },
    60_000,
  );
});

describe('testLikelihoodRatio', () => {
  test('finds extinction where there is some, and none where there is none', () => {
    const strong = api.testLikelihoodRatio(tree, yule, birthDeath, { replicates: 199, seed: 1 });
    expect(strong.statistic).toBeCloseTo(2 * (birthDeath.logLikelihood - yule.logLikelihood), 8);
    expect(strong.pValue).toBe(1 / 200);
    // On a bound, half of the null distribution is at 0.
    expect(mean(strong.replicates.map((value) => Number(value < 1e-6)))).toBeCloseTo(0.5, 0);

    const slowing = simulateTree({ model: 'yule-decay', parameters: { lambda1: 2, alpha: 0.5 }, age: 8, tips: 80 });
    const fits = ['yule', 'birth-death'].map((model) => api.fit(slowing, { model }));
    expect(api.testLikelihoodRatio(slowing, ...fits, { replicates: 99, seed: 1 }).pValue).toBe(1);
  });
});

describe('testAdequacy', () => {
  const options = { replicates: 399, seed: 1 };

  test('passes the true model, and rejects one with no extinction on gamma', () => {
    const { statistics, envelope, leftOut } = api.testAdequacy(tree, birthDeath, options);
    expect(leftOut).toEqual([]);
    for (const [name, { pValue, simulated }] of Object.entries(statistics)) {
      expect(pValue, name).toBeGreaterThan(0.01);
      expect(new Set(simulated).size, `${name} is free to vary`).toBeGreaterThan(20);
    }
    const { gamma, colless, height } = api.summarize(tree);
    expect(statistics).toMatchObject({
      gamma: { observed: expect.closeTo(gamma, 9) },
      colless: { observed: colless },
      beta: { observed: expect.closeTo(api.estimateBeta(tree).beta, 4) },
      tipCount: { observed: 200, conditionOn: 'age' },
      treeAge: { observed: expect.closeTo(height, 9), conditionOn: 'tips' },
    });
    for (const line of ['observed', 'lower', 'median', 'upper'])
      expect([envelope[line][0], envelope[line].at(-1)]).toEqual([2, 200]);
    expect(api.testAdequacy(tree, yule, options).statistics.gamma.pValue).toBeLessThan(0.05);
  });

  test('sees age-dependent speciation in the shape and the branches', () => {
    const uneven = simulateTree({ model: 'weibull', parameters: { shape: 0.4, scale: 1 }, tips: 300 });
    const testModel = (model) => api.testAdequacy(uneven, api.fit(uneven, { model }), options).statistics;
    const [wrong, right] = [testModel('birth-death'), testModel('weibull')];
    for (const name of ['beta', 'colless', 'branchLengths']) {
      expect(wrong[name].pValue, name).toBeLessThan(0.02);
      expect(right[name].pValue, name).toBeGreaterThan(0.02);
    }
  });

  test('says what it leaves out', () => {
    const listLeftOut = (data, fit) =>
      api.testAdequacy(data, fit, { replicates: 9 }).leftOut.map(({ statistic }) => statistic);
    expect(listLeftOut({ branchingTimes: api.branchingTimes(tree) }, yule)).toEqual([
      'beta',
      'colless',
      'branchLengths',
    ]);
    const undated = parseTree(api.writeTrees(tree).replace(/t1:/, 't1:9'));
    expect(listLeftOut(undated, api.fit(undated, { model: 'weibull' }))).toEqual(['gamma', 'tipCount', 'treeAge']);
    expect(listLeftOut(tree, api.fit(tree, { model: 'yule-decay', fixed: { lambda1: 2, alpha: 0.4 } }))).toEqual([
      'treeAge',
    ]);
  });
});

describe('bias', () => {
  test('the published corrections are the two formulas', () => {
    const { lambda, mu } = birthDeath.parameters;
    const expected = { lambda: (lambda * 199) / 198, mu: mu * (200 / 199 + mu / lambda) };
    expect(api.publishedBiasCorrection(birthDeath)).toMatchObject({
      lambda: expect.closeTo(expected.lambda, 12),
      mu: expect.closeTo(expected.mu, 12),
      turnover: expect.closeTo(expected.lambda + expected.mu, 12),
      netDiversification: expect.closeTo(expected.lambda - expected.mu, 12),
    });
    expect(() => api.publishedBiasCorrection(api.fit(tree, { model: 'weibull' }))).toThrow(
      matchError('invalid-option', 'bootstrap'),
    );
  });

  test('a study of pure birth shows the published correction at work', () => {
    const study = api.studyBias({ model: 'yule', grid: { lambda: [1] }, ages: [2], replicates: 3000, seed: 1 });
    expect(study.overall.map(({ estimator, meanEstimate }) => [estimator, meanEstimate])).toEqual([
      ['maximum-likelihood', expect.closeTo(0.91, 1)],
      ['published', expect.closeTo(1.01, 1)],
    ]);
    const plain = study.bySize.filter(({ estimator }) => estimator === 'maximum-likelihood');
    expect(plain.reduce((sum, { trees }) => sum + trees, 0)).toBe(3000);
    expect(plain[0].tips[0]).toBe(3);
  });

  test('the bootstrap keeps what the study keeps, and so corrects the bias of a fixed age', () => {
    const options = { model: 'yule', grid: { lambda: [1] }, ages: [3.5], replicates: 1500, bootstrapReplicates: 10 };
    const [plain, , corrected] = api.studyBias({ ...options, seed: 1 }).overall;
    expect(plain.bias).toBeLessThan(-5 * plain.standardError);
    expect(Math.abs(corrected.bias)).toBeLessThan(-plain.bias / 2);
  });

  test('a study that samples from a total must say how many tips', () => {
    const sampling = { scheme: 'diversified', totalSpecies: 60 };
    expect(() => api.studyBias({ model: 'yule', grid: { lambda: [1] }, ages: [3], sampling })).toThrow(
      matchError('invalid-option', 'needs `tips`'),
    );
  });

  test('the search ranks formulas by their distance from the diagonal', () => {
    const study = api.studyBias({
      grid: { lambda: [0.6, 1], mu: [0.1, 0.4] },
      ages: [5],
      replicates: 40,
      bootstrapReplicates: 5,
      seed: 1,
    });
    expect(study.overall.map(({ parameter, estimator }) => `${parameter} ${estimator}`)).toContain('mu bootstrap');
    for (const formulas of [study.formulas.lambda, study.formulas.mu]) {
      const distances = formulas.map(({ distance }) => distance);
      expect(distances).toEqual(distances.toSorted((a, b) => a - b));
      expect(formulas).toHaveLength(20);
    }
  });
});
