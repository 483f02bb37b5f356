import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { extinctionModel, simulateTree } from '../support/models.js';
import { hasShared, readSharedData } from '../support/shared.js';
import { createCaterpillarText } from '../support/trees.js';

const model = 'coxian-extinction';
const tree = simulateTree({ ...extinctionModel, tips: 2000 });
const expectClose = (actual, expected) =>
  expect(Math.abs(actual - expected)).toBeLessThan(1e-6 + 1e-8 * Math.abs(expected));

test.each([
  { rates: [1e5, 1], advance: [0.9] },
  { rates: [3, 3, 3, 3, 3, 3, 3, 3], advance: [1, 1, 1, 1, 1, 1, 1] },
  { rates: [0.01, 1000, 0], advance: [0.5, 0.5] },
  { rates: [900, 400], advance: [0.5] },
])('with no extinction it is the plain Coxian at %j', (parameters) => {
  for (const data of [tree, parseTree('((a:1,b:1,c:1):0.25,(d:0.5,e:0.5):0.75);')]) {
    expectClose(
      api.logLikelihood(data, { model, parameters: { ...parameters, mu: 0 } }),
      api.logLikelihood(data, { model: 'coxian', parameters }),
    );
  }
});

test.each([
  [1.4, 0.6, {}],
  [1.4, 0.6, { condition: 'none', stemAge: 60 }],
  [2, 2, { sampling: { scheme: 'uniform', fraction: 0.3 } }],
  [1, 30, { sampling: { scheme: 'uniform', fraction: 0.3 } }],
  [3, 0.5, { sampling: { scheme: 'uniform', fraction: 1e-6 } }],
])('phases that all split at %d, with extinction %d, are birth-death under %j', (lambda, mu, options) => {
  const expected = api.logLikelihood(tree, { model: 'birth-death', parameters: { lambda, mu }, ...options });
  for (const chain of [
    { rates: [lambda], advance: [] },
    { rates: [1000 * lambda, lambda], advance: [0.999] },
  ]) {
    expectClose(api.logLikelihood(tree, { model, parameters: { ...chain, mu }, ...options }), expected);
  }
});

test('a branch may be a million times the mean waiting time', () => {
  const caterpillar = parseTree(createCaterpillarText(1000));
  expectClose(
    api.logLikelihood(caterpillar, { model, parameters: { rates: [2000], advance: [], mu: 500 } }),
    api.logLikelihood(caterpillar, { model: 'birth-death', parameters: { lambda: 2000, mu: 500 } }),
  );
});

// The tree is simulated. The expected value is from a search with 200 more random starts.
test('finds a maximum in which three phases form a short delay', () => {
  const data = parseTree(readFileSync(new URL('trees/short-delay.nwk', import.meta.url), 'utf8'));
  const fit = api.fit(data, { model, sampling: { scheme: 'uniform', fraction: 588 / 1211 } });
  expect(fit.logLikelihood).toBeGreaterThan(-1072.2446 - 0.01);
});

test('profiles, the bootstrap and adequacy work as for any model', () => {
  const small = simulateTree({ ...extinctionModel, tips: 150 });
  const fit = api.fit(small, { model, phases: 2, sampling: { scheme: 'uniform', fraction: 0.9 } });
  const [low, high] = api.profile(small, fit, { parameters: ['mu'], points: 3 }).intervals.mu;
  expect(low).toBeLessThanOrEqual(fit.parameters.mu);
  expect(high).toBeGreaterThan(fit.parameters.mu);
  expect(api.bootstrap(small, fit, { replicates: 5, seed: 1 }).parameters['rates[1]'].replicates).toHaveLength(5);
  expect(Object.keys(api.testAdequacy(small, fit, { replicates: 20, seed: 1 }).statistics)).toHaveLength(6);
});

test('refuses what it has no likelihood for', () => {
  expect(() => api.fit(tree, { model, sampling: { scheme: 'count', totalSpecies: 3000 } })).toThrow(
    matchError('invalid-option', 'uniform'),
  );
  expect(() => api.fit(parseTree('((a:1,b:2):1,c:2);'), { model })).toThrow(matchError('not-ultrametric'));
});

test.skipIf(!hasShared).each(['Magnoliidae', 'Superrosidae'])(
  'fits %s better than the models nested in it',
  (label) => {
    const clade = api.extractClade(parseTree(readSharedData('trees/vascular-plants.nwk')), { label });
    const fit = api.fit(clade, { model });
    expect(fit.converged).toBe(true);
    for (const nested of ['coxian', 'birth-death'])
      expect(fit.logLikelihood).toBeGreaterThan(api.fit(clade, { model: nested }).logLikelihood);
  },
  120_000,
);
