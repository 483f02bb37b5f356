import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { computeStandardError, mean, simulateTree } from '../support/models.js';

const model = 'diversity-dependent';
const parameters = { lambda: 1, mu: 0.25, capacity: 20.5 };
const tree = simulateTree({ model, parameters, age: 8 });
const uniform = { scheme: 'uniform', fraction: 0.6 };

/** The forward equations of Etienne et al. (2012) for up to 150 hidden species, by Taylor series in short steps. */
function computeNaiveLogLikelihood({ lambda, mu, capacity }, { sampling, stemAge }) {
  const getRate = (count) => Math.max(0, lambda - ((lambda - mu) * count) / capacity);
  const advance = (initial, k, duration) => {
    const stepCount = Math.ceil(duration * 100);
    let values = initial;
    for (let step = 0; step < stepCount; step++) {
      let term = values;
      for (let order = 1; order <= 12; order++) {
        term = term.map((value, m, last) => {
          const inflow = mu * (m + 1) * (last[m + 1] ?? 0) + (m - 1 + 2 * k) * getRate(m - 1 + k) * (last[m - 1] ?? 0);
          return ((inflow - (m + k) * (getRate(m + k) + mu) * value) * duration) / stepCount / order;
        });
        values = values.map((value, m) => value + term[m]);
      }
    }
    return values;
  };
  const sum = (values) => values.reduce((total, value) => total + value, 0);
  const ages = [...(stemAge ? [stemAge] : []), ...api.branchingTimes(tree), 0];
  const founders = stemAge ? 1 : 2;
  const start = Array.from({ length: 150 }, (_, m) => Number(m === 0));
  let hidden = start;
  for (let index = 0; index + 1 < ages.length; index++) {
    const k = founders + index;
    hidden = advance(hidden, k, ages[index] - ages[index + 1]);
    if (index + 2 < ages.length) hidden = hidden.map((value, m) => value * getRate(m + k));
  }
  const fraction = sampling?.fraction ?? 1;
  const missing = (sampling?.totalSpecies ?? tree.tipCount) - tree.tipCount;
  let density = fraction ** tree.tipCount * sum(hidden.map((value, m) => value * (1 - fraction) ** m));
  if (missing > 0) density = hidden[missing];
  for (let index = 1; index <= missing; index++) density *= index / (tree.tipCount + index);

  const getSampled = (count) => 1 - (1 - fraction) ** count;
  const survival = advance(start, founders, ages[0]).map((value, m) => {
    if (stemAge) return (value / (m + 1)) * getSampled(m + 1);
    const sides = Array.from({ length: m + 1 }, (_, side) => getSampled(side + 1) * getSampled(m + 1 - side));
    return ((6 * value) / ((m + 2) * (m + 3))) * mean(sides);
  });
  return Math.log(density / sum(survival));
}

const schemes = [
  {},
  { sampling: uniform },
  { sampling: { scheme: 'count', totalSpecies: tree.tipCount + 3 } },
  { sampling: uniform, stemAge: 9 },
];

describe('the likelihood', () => {
  test.each(schemes)('agrees with the forward equations under %j', (options) => {
    for (const values of [parameters, { lambda: 2.2, mu: 0.6, capacity: 26 }]) {
      const actual = api.logLikelihood(tree, { model, parameters: values, ...options });
      expect(actual).toBeCloseTo(computeNaiveLogLikelihood(values, options), 6);
    }
  });

  test.each([...schemes, { condition: 'none' }])('is that of birth-death at a huge capacity under %j', (options) => {
    for (const rates of [
      { lambda: 0.4, mu: 0 },
      { lambda: 3, mu: 0.5 },
      { lambda: 2, mu: 2 },
      { lambda: 0.5, mu: 0.9 },
    ]) {
      const actual = api.logLikelihood(tree, { model, parameters: { ...rates, capacity: 1e13 }, ...options });
      expect(actual).toBeCloseTo(api.logLikelihood(tree, { model: 'birth-death', parameters: rates, ...options }), 5);
    }
  });

  test('has the closed form without extinction, also far from the maximum', () => {
    const ages = [...api.branchingTimes(tree), 0];
    for (const lambda of [0.01, 1, 30]) {
      let expected = 0;
      for (let k = 2; k <= tree.tipCount; k++) {
        const rate = lambda * (1 - k / 40);
        expected += (k < tree.tipCount ? Math.log(rate) : 0) - k * rate * (ages[k - 2] - ages[k - 1]);
      }
      expect(api.logLikelihood(tree, { model, parameters: { lambda, mu: 0, capacity: 40 } })).toBeCloseTo(expected, 5);
    }
  });

  test('is 0 where the clade cannot reach its number of species', () => {
    expect(api.logLikelihood(tree, { model, parameters: { lambda: 1, mu: 0.1, capacity: 5 } })).toBe(-Infinity);
  });
});

describe('the fit', () => {
  test('does not depend on the unit of time', () => {
    const fit = api.fit(tree, { model });
    const scaled = api.fit(api.rescale(tree, { factor: 1000 }), { model });
    expect(scaled.logLikelihood + (tree.tipCount - 2) * Math.log(1000)).toBeCloseTo(fit.logLikelihood, 4);
    expect(scaled.parameters.capacity / fit.parameters.capacity).toBeCloseTo(1, 2);
  });

  test('reaches the limit of a constant number of species on a tree of high turnover', () => {
    const critical = simulateTree({ model: 'critical', parameters: { lambda: 1 }, tips: 80 });
    const fit = api.fit(critical, { model });
    for (const lambda of [100, 3000]) {
      const other = api.fit(critical, { model, fixed: { lambda, capacity: 79.5 } });
      expect(fit.logLikelihood).toBeGreaterThan(other.logLikelihood - 0.01);
    }
  });

  test.each([
    '((A:1,B:1):1,C:2);',
    '(A:1,B:1,C:1,D:1);',
    '(((A:0,B:0):1,C:1):1,D:2);',
    '((A:1,B:1,C:1,D:1):9,(E:1,F:1):9);',
  ])('is never worse than birth-death on %s', (text) => {
    const small = parseTree(text);
    const nested = api.fit(small, { model: 'birth-death' });
    expect(api.fit(small, { model }).logLikelihood).toBeGreaterThan(nested.logLikelihood - 1e-5);
  });

  test('is in the default table up to 300 species, and is refused beyond 5,000', () => {
    const compare = (totalSpecies) => api.compareModels(tree, { sampling: { scheme: 'count', totalSpecies } });
    expect(compare(30).rows.map((row) => row.model)).toContain(model);
    expect(compare(301).leftOut).toContainEqual(
      expect.objectContaining({ model, message: expect.stringMatching('300') }),
    );
    expect(() => api.fit(tree, { model, sampling: { scheme: 'count', totalSpecies: 5001 } })).toThrow(
      matchError('limit', '5000'),
    );
  });
});

describe('the simulator', () => {
  test.each([
    [{}, { age: 7 }],
    [{ sampling: uniform }, { age: 7 }],
    [{ stemAge: 9 }, {}],
  ])('has a mean score of 0 under %j', (options, size) => {
    const { trees } = api.simulate({ model, parameters, ...options, ...size, count: 120, seed: 2 });
    for (const name of Object.keys(parameters)) {
      const scores = trees.map((drawn) => {
        const evaluate = (factor) =>
          api.logLikelihood(drawn, {
            model,
            parameters: { ...parameters, [name]: factor * parameters[name] },
            ...options,
          });
        return (evaluate(1.0001) - evaluate(0.9999)) / 0.0002;
      });
      expect(Math.abs(mean(scores)) / computeStandardError(scores)).toBeLessThan(3.5);
    }
  });

  test('takes tips with an age, and refuses them alone', () => {
    const sampling = { scheme: 'count', totalSpecies: 20 };
    const drawn = simulateTree({ model, parameters, age: 8, tips: 12, sampling });
    expect([drawn.tipCount, api.branchingTimes(drawn)[0]]).toEqual([12, expect.closeTo(8, 9)]);
    expect(() => simulateTree({ model, parameters, tips: 12 })).toThrow(matchError('invalid-option', 'age'));
    expect(() => simulateTree({ model, parameters, age: 8, tips: 60 })).toThrow(
      matchError('invalid-option', 'capacity'),
    );
  });

  test('serves the bootstrap and the adequacy test', () => {
    const fit = api.fit(tree, { model });
    expect(api.bootstrap(tree, fit, { replicates: 5, seed: 1 }).parameters.capacity.replicates).toHaveLength(5);
    expect(api.testAdequacy(tree, fit, { replicates: 50, seed: 1 }).statistics.gamma.pValue).toBeGreaterThan(0.05);
  });
});
