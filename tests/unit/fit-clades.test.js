import { expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';

const [tree] = api.simulate({ model: 'birth-death', parameters: { lambda: 1, mu: 0.3 }, tips: 150, seed: 1 }).trees;
const { clades } = api.splitClades(tree, { age: 0.6 * api.summarize(tree).height, minTips: 10 });
const totalSpecies = Object.fromEntries(clades.map(({ name, tree }, index) => [name, tree.tipCount + 5 * (index + 1)]));

test.each(['uniform', 'count', 'diversified'])(
  'a row is the fit and profile of its clade under %s sampling',
  (scheme) => {
    const models = ['yule', 'birth-death'];
    const { rows } = api.fitClades(clades, { models, totalSpecies, scheme, level: 0.9 });
    expect(clades.length).toBeGreaterThan(2);
    expect(rows.map(({ clade, model }) => [clade, model])).toEqual(
      clades.flatMap(({ name }) => models.map((model) => [name, model])),
    );
    for (const { cladeIndex, clade, model, estimates, fit, ...row } of rows) {
      const { tree, crownAge, stemAge } = clades[cladeIndex];
      const expected = api.fit(tree, { model, sampling: { scheme, totalSpecies: totalSpecies[clade] } });
      expect(row).toMatchObject({ tipCount: tree.tipCount, totalSpecies: totalSpecies[clade], crownAge, stemAge });
      expect(fit.logLikelihood).toBeCloseTo(expected.logLikelihood, 6);
      const { intervals } = api.profile(tree, expected, { level: 0.9 });
      for (const [label, interval] of Object.entries(intervals)) {
        expect(estimates[label].interval).toEqual(interval.map((end) => expect.closeTo(end, 3)));
      }
    }
  },
);

test('fromStem starts each clade at its own stem age', () => {
  const { rows } = api.fitClades(clades, { fromStem: true, quantities: [] });
  expect(rows.map(({ fit }) => fit.origin)).toEqual(clades.map(({ stemAge }) => stemAge));
});

test('quantities selects the intervals, and a fixed parameter has none', () => {
  const models = [{ model: 'birth-death', fixed: { mu: 0.1 } }, 'birth-death'];
  const [constrained, free] = api.fitClades(clades.slice(0, 1), { models, quantities: ['mu', 'turnover'] }).rows;
  expect(constrained).toMatchObject({
    modelLabel: 'birth-death mu=0.1',
    estimates: { mu: { estimate: 0.1, interval: null }, turnover: { interval: expect.any(Array) } },
  });
  expect(free.fit.parameterCount).toBe(2);
  expect(free.estimates).toMatchObject({ lambda: { interval: null }, mu: { interval: expect.any(Array) } });
});

test('a clade with no total is not fitted as if it were complete', () => {
  const { rows, warnings } = api.fitClades(clades, { totalSpecies: { [clades[1].name.replace('_', ' ')]: 500 } });
  expect(rows[0]).toMatchObject({ fit: null, estimates: {}, error: { message: expect.stringMatching(/no entry/) } });
  expect(rows[1]).toMatchObject({ totalSpecies: 500, error: null });
  expect(warnings).toMatchObject([{ code: 'failed-trees' }]);
});

test('a failure affects only its row', () => {
  const small = { name: 'small', tree: parseTree('((A:1,B:1):1,(C:1.5,D:1.5):0.5);') };
  const undated = { name: 'undated', tree: parseTree('((A:1,B:2):1,(C:1,D:5):0.5);') };
  const { rows } = api.fitClades([small, undated], { models: ['yule', 'birth-death'] });
  expect(rows.map(({ error }) => error?.code)).toEqual([
    undefined,
    'too-few-tips',
    'not-ultrametric',
    'not-ultrametric',
  ]);
  expect(rows[0].crownAge).toBe(2);
});

test.each([
  [{ models: ['yule', 'yuel'] }, /yuel/],
  [{ quantities: ['lamda'] }, /quantities must be among lambda, mu/],
  [{ scheme: 'count' }, /needs `totalSpecies`/],
  [{ totalSpecies: { other: 10 } }, /Every fit failed/],
  [{ sampling: { scheme: 'complete' } }, /sampling is not known/],
])('%j is refused', (options, message) => {
  expect(() => api.fitClades(clades, options)).toThrow(matchError('invalid-option', message));
});
