import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { datedModels, simulateTree } from '../support/models.js';
import { computeProtractedReference } from '../support/protracted.js';
import { simulateVariedTree } from '../support/varied-trees.js';

const birthDeath = { model: 'birth-death', parameters: { lambda: 1, mu: 0.6 } };
const tree = simulateTree({ ...birthDeath, tips: 150, age: 9 });
const ages = [...api.branchingTimes(tree)];
const evaluate = (model, parameters, options, data = tree) =>
  api.logLikelihood(data, { model, parameters, ...options });
const listWarningCodes = (fit) => fit.warnings.map(({ code }) => code);

describe('equivalent models', () => {
  test.each([{}, { stemAge: 11 }])('exponential, yule and one-phase coxian, with %j', (options) => {
    const yule = evaluate('yule', { lambda: 0.7 }, options);
    expect(evaluate('exponential', { rate: 0.7 }, options)).toBeCloseTo(yule, 9);
    expect(evaluate('coxian', { rates: [0.7], advance: [] }, options)).toBeCloseTo(yule, 9);
    const fits = [{ model: 'yule' }, { model: 'exponential' }, { model: 'coxian', phases: 1 }].map((model) =>
      api.fit(tree, { ...model, ...options }),
    );
    for (const fit of fits) expect(fit.aicc).toBeCloseTo(fits[0].aicc, 8);
  });

  test('protracted tends to birth-death as completion grows', () => {
    const limit = evaluate('birth-death', birthDeath.parameters);
    const computeDifference = (completion) =>
      Math.abs(evaluate('protracted', { initiation: 1, completion, extinction: 0.6 }) - limit);
    expect(computeDifference(1e5) / computeDifference(1e7)).toBeCloseTo(100, 0);
    expect(computeDifference(1e12)).toBeLessThan(1e-7);
  });

  test.each(datedModels)('all schemes of $model, when no species is missing', (options) => {
    for (const sampling of [
      { scheme: 'uniform', fraction: 1 },
      { scheme: 'diversified', totalSpecies: 150 },
      { scheme: 'count', totalSpecies: 150 },
    ]) {
      expect(api.logLikelihood(tree, { ...options, sampling })).toBeCloseTo(api.logLikelihood(tree, options), 9);
    }
  });

  test('a tree and its branching times, in any order', () => {
    expect(evaluate('birth-death', birthDeath.parameters, {}, { branchingTimes: ages.toReversed() })).toBeCloseTo(
      api.logLikelihood(tree, birthDeath),
      9,
    );
    expect(() => api.fit({ branchingTimes: ages }, { model: 'weibull' })).toThrow(
      matchError('unsuitable-tree', 'needs the tree'),
    );
  });

  test.each(datedModels)('a set of trees under $model, and the sum over them', (options) => {
    const trees = [3, 4, 4, 5].map((age, seed) => simulateTree({ ...options, age, tips: 20, seed }));
    const createCountSampling = (totalSpecies) => ({ scheme: 'count', totalSpecies });
    const sum = trees.reduce(
      (total, one, index) => total + api.logLikelihood(one, { ...options, sampling: createCountSampling(20 + index) }),
      0,
    );
    expect(api.logLikelihood(trees, { ...options, sampling: createCountSampling([20, 21, 22, 23]) })).toBeCloseTo(
      sum,
      7,
    );
  });

  test('a mass extinction at the present, and uniform sampling', () => {
    const event = evaluate('episodic', { lambda: [1], mu: [0.6], survival: [0.3] }, { massExtinctionAges: [1e-12] });
    expect(event).toBeCloseTo(
      evaluate('birth-death', birthDeath.parameters, { sampling: { scheme: 'uniform', fraction: 0.3 } }),
      7,
    );
  });

  test('curves, and the models that they approximate', () => {
    const step = (young, old) => ({ ages: [2, 2 + 1e-10], values: [young, old] });
    const episodic = evaluate('episodic', { lambda: [1, 0.5], mu: [0.2, 0.9] }, { shiftAges: [2], condition: 'none' });
    expect(evaluate('birth-death', { lambda: step(1, 0.5), mu: step(0.2, 0.9) }, { condition: 'none' })).toBeCloseTo(
      episodic,
      7,
    );

    const grid = Array.from({ length: 9001 }, (_, index) => index / 1000);
    const lambda = { ages: grid, values: grid.map((age) => 0.8 + 2 * Math.exp(0.5 * (age - 9))) };
    expect(evaluate('birth-death', { lambda, mu: 0.6 })).toBeCloseTo(
      evaluate('birth-death-burst', { lambda0: 0.8, lambda1: 2, alpha: 0.5, mu: 0.6 }),
      5,
    );

    const [rising, falling] = [
      { ages: [1, 6], values: [0.7, 2] },
      { ages: [0, 4, 20], values: [0.9, 0, 0.3] },
    ];
    expect(evaluate('protracted', { initiation: rising, completion: 1e12, extinction: falling })).toBeCloseTo(
      evaluate('birth-death', { lambda: rising, mu: falling }),
      6,
    );
    expect(() => evaluate('yule', { lambda: rising })).toThrow(matchError('invalid-option', 'curve'));
  });
});

describe('extremes', () => {
  const sum = (term) => ages.slice(1).reduce((total, age) => total + term(age), 0);
  /** The same constant rates, through the closed form, the quadrature and the differential equations. */
  const evaluateAllSolvers = (lambda, mu, options) => [
    evaluate('birth-death', { lambda, mu }, options),
    evaluate('birth-death-burst', { lambda0: lambda, lambda1: 0, alpha: 1, mu }, options),
    evaluate('episodic', { lambda: [lambda, lambda], mu: [mu, mu] }, { ...options, shiftAges: [3] }),
    evaluate('protracted', { initiation: lambda, completion: 1e15, extinction: mu }, options),
  ];
  const expectAll = (values, expected) => {
    for (const actual of values) expect(Math.abs(actual - expected)).toBeLessThan(1e-6 + 1e-9 * Math.abs(expected));
  };

  test('lambda = mu', () => {
    const expected = sum((age) => Math.log(2 / (1 + 2 * age) ** 2)) - 2 * Math.log(19);
    for (const mu of [2, 2 - 1e-13, 2 + 1e-13]) expectAll(evaluateAllSolvers(2, mu), expected);
  });

  test('net rate times age of 1,000, either way', () => {
    const net = 1000 / 9;
    const computeLogInverseTail = (age) => net * age + Math.log(2 - Math.exp(-net * age));
    expectAll(
      evaluateAllSolvers(2 * net, net),
      sum((age) => Math.log(2 * net) + net * age - 2 * computeLogInverseTail(age)) - 2 * computeLogInverseTail(9),
    );
    const computeDecliningTail = (age) => Math.log(2 - Math.exp(-net * age));
    expectAll(
      evaluateAllSolvers(net, 2 * net),
      sum((age) => Math.log(net) - net * age - 2 * computeDecliningTail(age)) - 2 * computeDecliningTail(9),
    );
  });

  test('a sampling fraction of 1e-6 is a change of rates', () => {
    const sampling = { scheme: 'uniform', fraction: 1e-6 };
    expectAll(evaluateAllSolvers(1e6, 1e6 - 0.4, { sampling }).slice(0, 3), api.logLikelihood(tree, birthDeath));
    const rare = api.fit(tree, { model: 'birth-death', sampling });
    const complete = api.fit(tree, { model: 'birth-death' });
    expect(rare.logLikelihood).toBeCloseTo(complete.logLikelihood, 6);
    expect(rare.parameters.lambda * 1e-6).toBeCloseTo(complete.parameters.lambda, 4);
  });

  test('5,000 tips and 5,000 missing species', () => {
    const sampling = { scheme: 'count', totalSpecies: 10000 };
    const large = simulateTree({ ...birthDeath, sampling, tips: 5000, age: 20 });
    // The same sum in logs, which needs no rescaling.
    const [crown, ...others] = api.branchingTimes(large);
    const computeOdds = (age) => Math.expm1(0.4 * age) / 0.4;
    const logs = new Float64Array(5001).fill(-Infinity);
    logs[0] = 0;
    for (const age of [crown, crown, ...others].flatMap((age) => [age, age])) {
      const logY = -Math.log1p(1 / computeOdds(age));
      for (let count = 1; count <= 5000; count++) {
        const term = logY + logs[count - 1];
        logs[count] = Math.max(term, logs[count]) + Math.log(1 + Math.exp(-Math.abs(term - logs[count])));
      }
    }
    let expected = api.logLikelihood(large, birthDeath) + logs[5000];
    for (let count = 1; count <= 5000; count++) expected -= Math.log((5000 + count) / count);
    expectAll([api.logLikelihood(large, { ...birthDeath, sampling })], expected);
    const { parameters, standardErrors } = api.fit(large, { model: 'birth-death', sampling });
    expect(Math.abs(parameters.lambda - 1)).toBeLessThan(4 * standardErrors.lambda);
  });

  test.each([
    { initiation: 6, completion: 0.002, extinction: 0.1 },
    { initiation: 0.3, completion: 20, extinction: 3 },
  ])('protracted at %j matches a slow solver', (parameters) => {
    const actual = evaluate('protracted', parameters, { sampling: { scheme: 'count', totalSpecies: 200 } });
    expectAll([actual], computeProtractedReference(ages, parameters, 200));
  });
});

describe('fit', () => {
  const slowdownTree = simulateTree({ model: 'yule-decay', parameters: { lambda1: 2, alpha: 0.5 }, age: 8, tips: 80 });
  const decliningTrees = api.simulate({
    model: 'birth-death',
    parameters: { lambda: 1, mu: 1.5 },
    age: 9,
    count: 50,
    seed: 1,
  }).trees;

  test('pure birth has its closed form and its correction', () => {
    const fit = api.fit(tree, { model: 'yule' });
    const lambda = 148 / api.summarize(tree).totalLength;
    expect(fit.parameters.lambda).toBeCloseTo(lambda, 7);
    expect(fit.derived.correctedLambda).toBeCloseTo((lambda * 149) / 148, 7);
    expect(fit).toMatchObject({
      parameterCount: 1,
      sampleSize: 149,
      converged: true,
      warnings: [],
      origin: expect.closeTo(9, 9),
    });
    expect(fit.aicc).toBeCloseTo(2 - 2 * fit.logLikelihood + 4 / 147, 9);
    expect(fit.bic).toBeCloseTo(Math.log(149) - 2 * fit.logLikelihood, 9);
    expect(api.fit(tree, { model: 'birth-death' }).derived).not.toHaveProperty('correctedLambda');
  });

  test('standard errors are those of the observed information', () => {
    const { parameters, standardErrors } = api.fit(tree, { model: 'birth-death' });
    const evaluateAt = (a, b) =>
      evaluate('birth-death', { lambda: parameters.lambda + a * 1e-4, mu: parameters.mu + b * 1e-4 });
    const [ll, mm] = [evaluateAt(1, 0) + evaluateAt(-1, 0), evaluateAt(0, 1) + evaluateAt(0, -1)].map(
      (both) => (2 * evaluateAt(0, 0) - both) / 1e-8,
    );
    const lm = (evaluateAt(1, -1) + evaluateAt(-1, 1) - evaluateAt(1, 1) - evaluateAt(-1, -1)) / 4e-8;
    expect(standardErrors.lambda).toBeCloseTo(Math.sqrt(mm / (ll * mm - lm * lm)), 4);
    expect(standardErrors.mu).toBeCloseTo(Math.sqrt(ll / (ll * mm - lm * lm)), 4);
  });

  test('a rate on its bound is exactly that bound, and is named', () => {
    const fit = api.fit(slowdownTree, { model: 'birth-death' });
    expect(fit).toMatchObject({ parameters: { mu: 0 }, standardErrors: { mu: null } });
    expect(fit.warnings).toEqual([{ code: 'on-bound', message: expect.stringContaining('mu') }]);
  });

  test('extinction exceeds speciation only with allowDecline', () => {
    const held = api.fit(decliningTrees, { model: 'birth-death' });
    expect(held.parameters.lambda).toBe(held.parameters.mu);
    expect(held.warnings[0].message).toContain('allowDecline');
    const free = api.fit(decliningTrees, { model: 'birth-death', allowDecline: true });
    expect(free.derived.netDiversification).toBeLessThan(0);
    expect(free.logLikelihood).toBeGreaterThan(held.logLikelihood + 1);
  });

  test.each([{ model: 'birth-death' }, { model: 'coxian-extinction', phases: 1 }])(
    'allowDecline changes nothing where $model grows',
    (options) => {
      const [held, free] = [false, true].map((allowDecline) => {
        const fit = api.fit(tree, { ...options, allowDecline });
        const { intervals } = api.profile(tree, fit, { points: 3 });
        return [fit.parameters, fit.standardErrors, intervals].flatMap(Object.values).flat();
      });
      expect(free).toEqual(held.map((value) => expect.closeTo(value, 4)));
    },
  );

  test('a declining burst is followed along a narrow ridge of high turnover', () => {
    const { tree: misfit, sampling } = simulateVariedTree(api, 106);
    const options = { model: 'birth-death-burst', sampling, allowDecline: true };
    const best = api.fit(misfit, options);
    expect(best.parameters.lambda0).toBe(0);
    expect(best.parameters.mu).toBeCloseTo(10_742, -2);
    expect(api.fit(misfit, { ...options, extraStarts: 200 }).logLikelihood).toBeCloseTo(best.logLikelihood, 2);
  });

  test('separate extinction is followed along the turnover of incipient species', () => {
    const { tree: varied, sampling } = simulateVariedTree(api, 15);
    const options = { model: 'protracted', sampling, separateExtinction: true };
    const best = api.fit(varied, options);
    for (const fixed of [{ incipientExtinction: 20 }, { incipientExtinction: 300 }, { initiation: 300 }]) {
      const held = api.fit(varied, { ...options, fixed });
      expect(best.logLikelihood - held.logLikelihood).toBeLessThan(0.2);
      expect(held.parameters.initiation).toBeGreaterThanOrEqual(held.parameters.extinction);
      expect(best.logLikelihood).toBeGreaterThan(held.logLikelihood - 1e-6);
    }
  });

  test.each([10, 26, 106, 218])('separate extinction reaches a declining birth-death, its limit (tree %i)', (index) => {
    const { tree: varied, sampling } = simulateVariedTree(api, index);
    const limit = api.fit(varied, { model: 'birth-death', sampling, allowDecline: true });
    const best = api.fit(varied, { model: 'protracted', sampling, separateExtinction: true });
    expect(best.logLikelihood).toBeGreaterThan(limit.logLikelihood - 0.01);
  });

  test.each([39, 75, 255])('separate extinction improves on the fit with equal extinction (tree %i)', (index) => {
    const { tree: varied, sampling } = simulateVariedTree(api, index);
    const options = { model: 'protracted', sampling };
    const gain =
      api.fit(varied, { ...options, separateExtinction: true }).logLikelihood - api.fit(varied, options).logLikelihood;
    expect(gain).toBeGreaterThan(0.1);
  });

  test('fixed parameters stay, and are not counted', () => {
    const yule = api.fit(tree, { model: 'yule' });
    expect(api.fit(tree, { model: 'birth-death', fixed: { mu: 0 } })).toMatchObject({
      parameterCount: 1,
      aic: expect.closeTo(yule.aic, 8),
    });
    expect(api.fit(decliningTrees, { model: 'birth-death', fixed: { lambda: 0.5 } }).parameters).toEqual({
      lambda: 0.5,
      mu: 0.5,
    });
    const all = api.fit(tree, { model: 'birth-death', fixed: birthDeath.parameters });
    expect(all).toMatchObject({ parameterCount: 0, logLikelihood: api.logLikelihood(tree, birthDeath) });
  });

  test('a parameter that is not identifiable gives a ridge warning', () => {
    const fit = api.fit(tree, { model: 'birth-death-burst', fixed: { alpha: 0 } });
    expect(listWarningCodes(fit)).toContain('ridge');
  });

  test('a polytomy at the root bounds the burst by the next gap, even with rounded tips', () => {
    for (const text of ['(a:10,b:10,c:10,(d:6,e:6):4);', '((a:10,b:9.9999):0,c:10.0001,(d:6,e:6):4);']) {
      expect(api.fit(parseTree(text), { model: 'yule-burst' }).parameters.alpha).toBeLessThan(0.2501);
    }
  });

  test('a split at age 0 is named where it has no probability', () => {
    const zeroAgeTree = parseTree('(((Ash:0,Elm:0):1,c:1):1,d:2);');
    for (const options of [
      { model: 'protracted' },
      { model: 'yule', sampling: { scheme: 'diversified', totalSpecies: 9 } },
    ]) {
      expect(() => api.fit(zeroAgeTree, options)).toThrow(matchError('unsuitable-tree', '"Ash" and "Elm"'));
    }
    expect(api.fit(zeroAgeTree, { model: 'yule' }).parameters.lambda).toBeCloseTo(0.4, 7);
  });

  test.each([
    [{ model: 'yule', stemAge: 3 }, 'invalid-option', 'younger than the crown'],
    [{ model: 'yule', sampling: { scheme: 'count', totalSpecies: 10 } }, 'invalid-option', 'fewer than'],
    [{ model: 'yule', sampling: { scheme: 'count', totalSpecies: 2e12 } }, 'invalid-option', '2147483647'],
    [{ model: 'episodic', shiftAges: [50] }, 'unsuitable-tree', 'Leave that age out'],
    [{ model: 'yule', fixed: { lambda: 0 } }, 'unsuitable-tree', 'no probability'],
  ])('refuses %j', (options, code, message) => {
    expect(() => api.fit(tree, options)).toThrow(matchError(code, message));
  });
});

describe('speciationDuration', () => {
  test.each([
    { initiation: 0.5, completion: 0.1, extinction: 0 },
    { initiation: 0.3, completion: 0.8, extinction: 9, incipientExtinction: 0.2 },
    { initiation: 0, completion: 2, extinction: 1 },
  ])('at %j has the moments and mode of its density', (parameters) => {
    const times = Array.from({ length: 2000 }, (_, step) => Math.exp(step / 50 - 33));
    const { density, mean, variance, mode } = api.speciationDuration({ parameters, times });
    const computeMoment = (power) =>
      times.reduce((sum, time, step) => sum + (time ** (power + 1) * density[step]) / 50, 0);
    expect([computeMoment(0), computeMoment(1), computeMoment(2) - mean ** 2]).toEqual(
      [1, mean, variance].map((x) => expect.closeTo(x, 9)),
    );
    expect(times[density.indexOf(Math.max(...density))]).toBeCloseTo(mode, 1);
  });

  test('is the inverse of a very high completion rate', () => {
    expect(
      1e15 * api.speciationDuration({ parameters: { initiation: 1, completion: 1e15, extinction: 1 } }).mean,
    ).toBeCloseTo(1, 12);
  });
});

describe('ratesThroughTime', () => {
  test('has the closed forms of birth-death', () => {
    const fit = api.fit(tree, {
      model: 'birth-death',
      fixed: birthDeath.parameters,
      sampling: { scheme: 'uniform', fraction: 0.5 },
    });
    const rates = api.ratesThroughTime(fit, { points: 2 });
    const matchValues = (...values) => values.map((x) => expect.closeTo(x, 8));
    expect(rates).toMatchObject({
      ages: matchValues(9, 0),
      speciation: [1, 1],
      extinction: [0.6, 0.6],
      expectedDiversity: matchValues(2, 2 * Math.exp(3.6)),
      expectedLineages: matchValues(2, 2 + Math.expm1(3.6) / 0.4),
      pulledSpeciation: matchValues((0.5 * Math.exp(3.6)) / (1 + Math.expm1(3.6) / 0.8), 0.5),
    });
  });

  test('follows a burst, and refuses a waiting-time fit', () => {
    const fit = api.fit(tree, { model: 'critical-burst', fixed: { mu: 0.5, lambda1: 2, alpha: 1 } });
    const rates = api.ratesThroughTime(fit, { ages: [8] });
    expect([rates.speciation[0], rates.extinction[0]]).toEqual([
      expect.closeTo(0.5 + 2 / Math.E, 9),
      expect.closeTo(0.5, 9),
    ]);
    expect(() => api.ratesThroughTime(api.fit(tree, { model: 'weibull' }))).toThrow(
      matchError('invalid-option', 'waitingTime'),
    );
  });
});
