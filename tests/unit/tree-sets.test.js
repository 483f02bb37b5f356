import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { simulateTree } from '../support/models.js';

const trees = [30, 45].map((tips) =>
  simulateTree({ model: 'birth-death', parameters: { lambda: 1, mu: 0.5 }, tips, age: 6 }),
);

describe('a value for each tree', () => {
  test.each([
    [{ scheme: 'count', totalSpecies: [32, 98] }],
    [{ scheme: 'diversified', totalSpecies: [32, 98] }],
    [{ scheme: 'uniform', totalSpecies: [32, 98] }],
    [{ scheme: 'uniform', fraction: [0.9, 0.4] }],
  ])('goes to its own tree under %j, pooled or not', (sampling) => {
    const model = { model: 'birth-death', parameters: { lambda: 1, mu: 0.5 } };
    const [name, values] = Object.entries(sampling)[1];
    const expected = trees.map((tree, index) =>
      api.logLikelihood(tree, { ...model, sampling: { ...sampling, [name]: values[index] }, stemAge: 7 + index }),
    );
    const options = { ...model, sampling, stemAge: [7, 8] };
    expect(api.forEachTree(trees, 'logLikelihood', options).rows.map(({ result }) => result)).toEqual(expected);
    expect(api.logLikelihood(trees, options)).toBeCloseTo(expected[0] + expected[1], 8);
  });

  test('a uniform total is its fraction, for coxian-extinction too', () => {
    const model = { model: 'coxian-extinction', parameters: { rates: [1], mu: 0.5 } };
    const birthDeath = { model: 'birth-death', parameters: { lambda: 1, mu: 0.5 } };
    expect(
      api.logLikelihood(trees, { ...model, sampling: { scheme: 'uniform', totalSpecies: [60, 180] } }),
    ).toBeCloseTo(
      api.logLikelihood(trees, { ...birthDeath, sampling: { scheme: 'uniform', fraction: [0.5, 0.25] } }),
      6,
    );
  });

  test('must have one entry for each tree', () => {
    const options = { model: 'yule', sampling: { scheme: 'count', totalSpecies: [50, 60, 70] } };
    expect(() => api.forEachTree(trees, 'fit', options)).toThrow(matchError('invalid-option', '3 values for 2 trees'));
    expect(() => api.fit(trees, options)).toThrow(expect.objectContaining({ option: 'sampling.totalSpecies' }));
  });
});

describe('comparisons over a set', () => {
  test.each([
    [{ models: [1, 2].map((age) => ({ model: 'episodic', shiftAges: [age] })) }],
    [{ models: ['yule'], sampling: [0.5, [0.9, 0.8]].map((fraction) => ({ scheme: 'uniform', fraction })) }],
  ])('keep distinct models apart under %j', (options) => {
    const { summary, models } = api.forEachTree(trees, 'compareModels', options);
    expect(models.map(({ treeCount }) => treeCount)).toEqual([2, 2]);
    expect(models.map(({ name }) => summary[`rows[${name}].delta`].count)).toEqual([2, 2]);
  });

  test('count the trees on which each model was left out', () => {
    const tiny = parseTree('((a:1,b:1):1,(c:1.5,d:1.5):0.5);');
    const { leftOut } = api.forEachTree([...trees, tiny], 'compareModels', { models: ['yule', 'birth-death'] });
    expect(leftOut).toMatchObject([{ name: 'birth-death', code: 'too-few-tips', treeCount: 1 }]);
  });
});

test('a sampled ancestor is no split for a waiting-time model', () => {
  const [actual, expected] = ['(((A:2,S:0):1,B:3):1,(C:2,D:2):2);', '((A:3,B:3):1,(C:2,D:2):2);'].map((text) =>
    api.fit(parseTree(text), { model: 'exponential' }),
  );
  expect(actual).toMatchObject({ parameters: expected.parameters, sampleSize: 3 });
});
