// Dated models at the edges of their parameter space, and on degenerate trees.
import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { datedModels, simulateTree } from '../support/models.js';

describe('a speciation rate of 0', () => {
  const tree = parseTree('((A:1,B:1):1,C:2);');
  const timeDependent = { model: 'time-dependent', parameters: { lambda: 1, alpha: 0.4, mu: 0.5, beta: 0.3 } };
  const setSpeciation = ({ model, parameters }, rate) => {
    const replaced = { ...parameters };
    for (const name of ['lambda', 'lambda1', 'initiation']) {
      if (name in replaced) replaced[name] = Array.isArray(replaced[name]) ? replaced[name].map(() => rate) : rate;
    }
    if ('lambda1' in replaced) replaced[model === 'critical-burst' ? 'mu' : 'lambda0'] &&= 0;
    return replaced;
  };

  test.each([...datedModels, timeDependent])('gives the limit under $model', (truth) => {
    const schemes = [
      { condition: 'three-tips' },
      { condition: 'taxa' },
      { condition: 'taxa', stemAge: 3, sampling: { scheme: 'uniform', fraction: 0.1 } },
      { condition: 'taxa', sampling: { scheme: 'diversified', totalSpecies: 9 } },
      { condition: 'taxa', sampling: { scheme: 'count', totalSpecies: 9 } },
      { condition: 'taxa', sampling: { scheme: 'stratified', totalSpecies: 9, cutoffAge: 1.5 } },
    ];
    for (const scheme of schemes) {
      const evaluate = (rate) =>
        api.logLikelihood(tree, { ...truth, ...scheme, parameters: setSpeciation(truth, rate) });
      expect(evaluate(0), JSON.stringify(scheme)).toBeCloseTo(evaluate(1e-9), 6);
    }
  });

  test('is an estimate on its bound, with a profile and a bootstrap', () => {
    const fit = api.fit(tree, { model: 'yule', condition: 'taxa' });
    // Node ages are then uniform below the crown, which is in either of 2 positions.
    expect(fit.logLikelihood).toBeCloseTo(Math.log(1 / 4), 9);
    expect(api.profile(tree, fit).intervals.lambda[0]).toBe(0);
    const early = parseTree('(((A:1.8,B:1.8):0.1,C:1.9):0.1,D:2);');
    const onBound = api.fit(early, { model: 'yule', condition: 'taxa' });
    expect(onBound.parameters.lambda).toBe(0);
    expect(onBound.warnings.map(({ code }) => code)).toContain('on-bound');
    expect(api.bootstrap(early, onBound, { replicates: 50, seed: 1 }).failures).toEqual([]);
  });

  test('has no probability where a split is not given', () => {
    const options = { model: 'yule', parameters: { lambda: 0 } };
    expect(api.logLikelihood(tree, options)).toBe(-Infinity);
    expect(api.logLikelihood({ branchingTimes: [3, 2, 1] }, { ...options, condition: 'three-tips' })).toBe(-Infinity);
  });
});

test.each([1e-9, 1e-12, 1e-15, 1e-40, 1e-200])('protracted is no worse than birth-death with a split at %d', (age) => {
  const data = { branchingTimes: [6, 4, 3, 2, 1, age] };
  for (const sampling of [{ scheme: 'complete' }, { scheme: 'diversified', totalSpecies: 30 }]) {
    const nested = api.fit(data, { model: 'birth-death', sampling }).logLikelihood;
    for (const separateExtinction of [false, true]) {
      const { logLikelihood } = api.fit(data, { model: 'protracted', sampling, separateExtinction });
      expect(logLikelihood).toBeGreaterThan(nested - 1e-6);
    }
  }
});

test('a likelihood without a maximum does not lead the search to ever higher rates', () => {
  const sampling = { scheme: 'diversified', totalSpecies: 50 };
  const options = { model: 'time-dependent', fixed: { alpha: 0 }, sampling, condition: 'taxa', stemAge: 1.5 };
  expect(api.fit({ branchingTimes: Array(9).fill(1) }, options).parameters.lambda).toBeLessThan(10_000);
});

test.each([
  [{ model: 'yule', parameters: { lambda: 1 }, age: 50 }, 'explodes'],
  [{ model: 'yule', parameters: { lambda: 0 }, age: 1, tips: 5 }, 'no lineage ever splits'],
  [{ model: 'yule-decay', parameters: { lambda1: 1e9, alpha: 1e-3 }, age: 50 }, ''],
  [{ model: 'time-dependent', parameters: { lambda: 1, alpha: 50, mu: 0, beta: 0 }, age: 50 }, ''],
])('a hopeless simulation is refused (%#)', (options, message) => {
  expect(() => simulateTree(options)).toThrow(matchError('limit', message));
});

test('episodic finds a steep decline in a youngest epoch with no split', () => {
  const data = { branchingTimes: [1, 0.95, 0.9, 0.85, 0.8, 0.7] };
  const options = { model: 'episodic', shiftAges: [0.4], condition: 'taxa', stemAge: 1.01 };
  const declining = api.logLikelihood(data, { ...options, parameters: { lambda: [0, 5], mu: [100, 0] } });
  expect(api.fit(data, { ...options, allowDecline: true }).logLikelihood).toBeGreaterThan(declining);
});
