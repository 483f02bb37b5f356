import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { simulateTree } from '../support/models.js';

const tree = simulateTree({ model: 'birth-death', parameters: { lambda: 1, mu: 0.6 }, tips: 60, age: 7 });
const getNames = (rows) => rows.map(({ model }) => model);

describe('compareModels', () => {
  test('ranks every model that suits the tree, and lists equivalent ones once', () => {
    const { rows, leftOut, criterion } = api.compareModels(tree);
    expect([rows.length, leftOut, criterion]).toEqual([19, [], 'aicc']);
    expect(rows.find(({ model }) => model === 'yule').equivalent).toEqual(['exponential']);
    const scores = rows.map(({ aicc, unresolvedSupport }) => aicc + 2 * unresolvedSupport);
    expect(scores).toEqual(scores.toSorted((a, b) => a - b));
    expect(rows.map(({ delta }) => delta)).toEqual(scores.map((score) => score - scores[0]));
    expect(rows.reduce((sum, { weight }) => sum + weight, 0)).toBeCloseTo(1, 12);
    expect(rows[3].weight / rows[0].weight).toBeCloseTo(Math.exp(-rows[3].delta / 2), 12);
    expect(JSON.parse(JSON.stringify(rows))).toEqual(rows);
  });

  test('a row is the fit itself', () => {
    const [row] = api.compareModels(tree, { models: ['protracted'], criterion: 'bic' }).rows;
    expect(row).toMatchObject(api.fit(tree, { model: 'protracted' }));
  });

  test('compares the six models of Höhna under two schemes', () => {
    const models = ['yule', 'yule-decay', 'birth-death', 'yule-burst', 'critical-burst', 'birth-death-burst'];
    const sampling = [
      { scheme: 'uniform', fraction: 0.5 },
      { scheme: 'diversified', totalSpecies: 120 },
    ];
    const { rows, warnings } = api.compareModels(tree, { models, sampling });
    expect(rows).toHaveLength(12);
    expect(warnings).toMatchObject([{ code: 'mixed-sampling' }]);
  });

  test('leaves out, with the reason, what cannot take the tree or the sampling', () => {
    const uneven = api.compareModels(parseTree(api.writeTrees(tree).replace(/t1:/, 't1:9')));
    expect(getNames(uneven.rows).sort()).toEqual([
      'coxian',
      'coxian-decreasing',
      'coxian-increasing',
      'exponential',
      'weibull',
    ]);
    expect(new Set(uneven.leftOut.map(({ code }) => code))).toEqual(new Set(['not-ultrametric']));
    const sampled = api.compareModels(tree, {
      models: ['yule', 'weibull'],
      sampling: { scheme: 'uniform', fraction: 0.5 },
    });
    expect(sampled.leftOut).toMatchObject([{ model: 'weibull', message: expect.stringContaining('every species') }]);
  });

  test('knows models that are one by their settings', () => {
    const models = [
      'birth-death',
      'episodic',
      { model: 'coxian-extinction', phases: 1 },
      'yule',
      { model: 'coxian', phases: 1 },
    ];
    const { rows } = api.compareModels(tree, { models, allowDecline: true });
    expect(Object.fromEntries(rows.map(({ model, equivalent }) => [model, equivalent]))).toEqual({
      'birth-death': ['episodic', 'coxian-extinction'],
      yule: ['coxian'],
    });
  });

  test('refuses likelihoods of different conditions, a mistake, and a tree that suits nothing', () => {
    expect(() => api.compareModels(tree, { models: ['yule', { model: 'critical', condition: 'taxa' }] })).toThrow(
      matchError('invalid-option', 'conditions'),
    );
    expect(() => api.compareModels(tree, { models: ['yule', 'yuel'] })).toThrow(
      matchError('invalid-option', 'no model'),
    );
    expect(() => api.compareModels(parseTree('((a,b),c);'))).toThrow(matchError('missing-lengths'));
  });
});

describe('describeModels', () => {
  test('every example can be simulated and evaluated', () => {
    for (const { model, parameters: described, settings } of api.describeModels()) {
      const parameters = Object.fromEntries(described.map(({ name, example }) => [name, example]));
      const covariate = settings.includes('covariate') ? { ages: [0, 3], values: [0, 1] } : undefined;
      const { trees, traits } = api.simulate({ model, parameters, covariate, age: 3, seed: 1 });
      const logLikelihood = api.logLikelihood(trees, { model, parameters, covariate, traits: traits?.[0] });
      expect(logLikelihood, model).toSatisfy(Number.isFinite);
    }
  });

  test('settings change the parameters', () => {
    const [{ parameters }] = api.describeModels({ model: 'episodic', shiftAges: [1, 2], massExtinctionAges: [3] });
    expect(parameters.map(({ name, example }) => [name, example.length])).toEqual([
      ['lambda', 3],
      ['mu', 3],
      ['survival', 1],
    ]);
  });
});
