import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { simulateTree, waitingTimeModels } from '../support/models.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);

describe('waitingTime', () => {
  test.each(waitingTimeModels)('$model has moments and quantiles that match its survival', ({ model, parameters }) => {
    const probabilities = [0, 1e-9, 0.3, 0.5, 0.999999];
    const { quantiles, mean, variance } = api.waitingTime({ model, parameters, probabilities });
    api.waitingTime({ model, parameters, times: quantiles }).survival.forEach((survival, index) => {
      expect(survival).toBeCloseTo(1 - probabilities[index], 12);
    });
    // The trapezoid rule converges fast on a log scale.
    const times = Array.from({ length: 400 }, (_, step) => Math.exp(step / 10 - 32));
    const { survival } = api.waitingTime({ model, parameters, times });
    expect(sum(times.map((time, step) => time * survival[step])) / 10).toBeCloseTo(mean, 8);
    expect(sum(times.map((time, step) => 2 * time * time * survival[step])) / 10 - mean ** 2).toBeCloseTo(variance, 7);
  });

  test('takes the general form, with cycles', () => {
    // Both phases end at rate 2, so the law is exponential whatever the moves.
    const generator = [
      [-7, 5],
      [3, -5],
    ];
    const distribution = api.waitingTime({ initial: [0.3, 0.7], generator, times: [0.5, 300], probabilities: [0.5] });
    expect(distribution.density[0]).toBeCloseTo(2 * Math.exp(-1), 12);
    expect(Math.log(distribution.survival[1])).toBeCloseTo(-600, 9);
    expect([distribution.mean, distribution.variance, distribution.hazard[1], distribution.quantiles[0]]).toEqual(
      [0.5, 0.25, 2, Math.LN2 / 2].map((x) => expect.closeTo(x, 12)),
    );
  });

  test('refuses a generator that is not one', () => {
    expect(() => api.waitingTime({ initial: [0.5], generator: [[-1]] })).toThrow(
      matchError('invalid-option', 'add up to 1'),
    );
    expect(() =>
      api.waitingTime({
        initial: [1, 0],
        generator: [
          [-1, 2],
          [0, -1],
        ],
      }),
    ).toThrow(matchError('invalid-option', 'generator'));
    expect(() => api.waitingTime({ model: 'yule', parameters: { lambda: 1 } })).toThrow(
      matchError('invalid-option', 'not a waiting time'),
    );
  });

  test('a phase that never ends gives an infinite mean, and a hazard beyond underflow', () => {
    const defective = api.waitingTime({
      model: 'coxian',
      parameters: { rates: [1, 0], advance: [0.4] },
      probabilities: [0.3, 0.7],
    });
    expect([defective.mean, ...defective.quantiles]).toEqual([Infinity, expect.closeTo(Math.LN2, 12), Infinity]);
    const far = api.waitingTime({ model: 'coxian', parameters: { rates: [9, 3], advance: [0.5] }, times: [1e4] });
    expect([far.survival[0], far.hazard[0]]).toEqual([0, expect.closeTo(3, 9)]);
  });
});

describe('matchMoments', () => {
  test.each([
    ['coxian-decreasing', 0.1, 0.93],
    ['coxian-decreasing', 0.3, 0.78],
    ['coxian-decreasing', 1, 0.6],
    ['coxian-increasing', 0.4, 0.7],
  ])('finds %s at x = %d, y = %d again', (model, x, y) => {
    const { mean, variance } = api.waitingTime({ model, parameters: { x, y, z: 10 } });
    const found = api.matchMoments({ model, mean, cv: Math.sqrt(variance) / mean, z: 10 });
    expect(found).toEqual({ x: expect.closeTo(x, 6), y: expect.closeTo(y, 6), z: 10 });
  });

  test('says when there is no answer', () => {
    expect(() => api.matchMoments({ model: 'coxian-increasing', mean: 50, cv: 3, z: 10 })).toThrow(
      matchError('invalid-option', 'nearest'),
    );
  });
});

describe('likelihood', () => {
  test.each([
    ...waitingTimeModels,
    { model: 'coxian', parameters: { rates: [3e5, 98, 97.9, 0.001], advance: [0.99, 1, 0.55] } },
  ])('of $model on a large tree is the sum over its branches', ({ model, parameters }) => {
    const tree = simulateTree({ model: 'yule', parameters: { lambda: 1 }, tips: 30000 });
    const branches = { pendant: [], internal: [] };
    for (let node = 1; node < tree.parents.length; node++) {
      branches[tree.parents[node + 1] === node ? 'internal' : 'pendant'].push(tree.lengths[node]);
    }
    const sumLogs = (times, field) => sum(api.waitingTime({ model, parameters, times })[field].map(Math.log));
    expect(api.logLikelihood(tree, { model, parameters })).toBeCloseTo(
      sumLogs(branches.pendant, 'survival') + sumLogs(branches.internal, 'density'),
      6,
    );
  });

  test('a polytomy is splits within the shortest internal branch, however it is written', () => {
    const options = { model: 'weibull', parameters: { shape: 0.5, scale: 2 } };
    const { survival, density } = api.waitingTime({ ...options, times: [0.25, 1, 1.25] });
    const expected = Math.log(density[0] * ((1 - survival[0]) / 0.25) * survival[1] ** 3 * survival[2]);
    for (const text of [
      '((a:1,b:1,c:1):0.25,d:1.25);',
      '(((a:1,b:1):0,c:1):0.25,d:1.25);',
      '((((a:1,b:1,c:1):0.125):0.125,d:1.25):9);',
    ]) {
      expect(api.logLikelihood(parseTree(text), options)).toBeCloseTo(expected, 12);
    }
  });

  test('a fit with polytomies is a maximum of that likelihood', () => {
    const text = api
      .writeTrees(simulateTree({ ...waitingTimeModels[2], tips: 200 }))
      .replace(/\):0\.0[0-4]\d*/g, '):0');
    const tree = parseTree(`[&R]${text}`);
    const fit = api.fit(tree, { model: 'coxian', phases: 2 });
    expect(fit.warnings.map(({ code }) => code)).toEqual(expect.arrayContaining(['zero-lengths', 'not-ultrametric']));
    for (const factor of [0.999, 1.001]) {
      const rates = [fit.parameters.rates[0] * factor, fit.parameters.rates[1]];
      expect(api.logLikelihood(tree, { model: 'coxian', parameters: { ...fit.parameters, rates } })).toBeLessThan(
        fit.logLikelihood,
      );
    }
  });

  test('does not underflow beside a slow phase that cannot be reached', () => {
    const options = { model: 'coxian', parameters: { rates: [5000, 0.001], advance: [0] } };
    expect(api.logLikelihood(parseTree('((a:1,b:1):1,c:2);'), options)).toBeCloseTo(Math.log(5000) - 25000, 6);
  });
});

describe('fit', () => {
  const tree = simulateTree({ ...waitingTimeModels[2], tips: 400 });

  test('exponential has its closed form', () => {
    const { parameters, standardErrors } = api.fit(tree, { model: 'exponential' });
    const rate = 398 / api.summarize(tree).totalLength;
    expect(parameters.rate).toBeCloseTo(rate, 7);
    expect(standardErrors.rate).toBeCloseTo(rate / Math.sqrt(398), 5);
  });

  test('rates come in decreasing order, and can be fixed one by one', () => {
    const { rates } = api.fit(tree, { model: 'coxian' }).parameters;
    expect(rates).toEqual([...rates].sort((a, b) => b - a));
    const held = api.fit(tree, { model: 'coxian', fixed: { rates: [null, 0.4] } });
    expect(held).toMatchObject({ phases: 2, parameterCount: 2, standardErrors: { rates: [expect.any(Number), null] } });
    expect(held.parameters.rates[1]).toBe(0.4);
  });

  test.each([
    [{ model: 'coxion' }, 'no model'],
    [{ model: 'weibull', phases: 2 }, 'does not take'],
    [{ model: 'weibull', fixed: { rate: 1 } }, 'It has shape, scale'],
    [{ model: 'coxian', phases: 3, fixed: { rates: [1, 2] } }, 'length 3'],
    [{ model: 'coxian', fixed: { advance: [1.5] } }, 'at most 1'],
    [{ model: 'coxian', sampling: { scheme: 'uniform', fraction: 0.5 } }, 'coxian-extinction'],
    [{ model: 'coxian', condition: 'taxa' }, 'condition'],
  ])('refuses %j', (options, message) => {
    expect(() => api.fit(tree, options)).toThrow(matchError('invalid-option', message));
  });

  test.each([
    ['(a:1,b:1);', 'too-few-tips'],
    ['a:1;', 'too-few-tips'],
    ['((a:1,b:2):1,c:1,d:5);', 'unrooted'],
    ['((a:0,b:0):0,c:0);', 'unsuitable-tree'],
  ])('refuses %s', (text, code) => {
    expect(() => api.fit(parseTree(text), { model: 'weibull' })).toThrow(matchError(code));
  });
});
