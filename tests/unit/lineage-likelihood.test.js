import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { simulateTree } from '../support/models.js';
import { computeNaiveLogLikelihood } from '../support/naive-lineages.js';
import { expectZeroScore } from '../support/score.js';

// It has a polytomy, a branch of length 0 and a single-child node.
const tree = parseTree('(((A:1,B:1,C:1):1.5,((D:0.5)x:1,E:1.5):1):0.5,((F:2,G:2):0,H:2):1);');
const traits = { A: 'a', B: 'b', C: 'a', D: 'c', E: null, F: 'b', G: 'b', H: 'c' };
const createUniformSampling = (fraction) => ({ scheme: 'uniform', fraction });
const shifts = {
  model: 'lineage-shifts',
  classes: 3,
  parameters: { lambda: 0.6, mu: 0.3, sigma: 0.9, shiftRate: 0.2 },
};
const transition = [0.1, 0.2, 0.3, 0.05, 0, 0.4];
const dependent = {
  model: 'trait-dependent',
  classes: 2,
  traits,
  parameters: { lambda: [0.4, 0.9, 0.2], mu: [0.1, 0, 0.7], transition, sigma: 0.6, shiftRate: 0.3 },
};
const withParameters = (options, changes) => ({ ...options, parameters: { ...options.parameters, ...changes } });

describe('agrees with Runge-Kutta integration of each branch', () => {
  test.for([
    ['lineage-shifts', shifts],
    ['from a stem', { ...shifts, stemAge: 4 }],
    ['from a stem of length 0', { ...shifts, stemAge: 3 }],
    ['without conditioning', { ...shifts, condition: 'none' }],
    ['without shifts', withParameters(shifts, { shiftRate: 0 })],
    ['without shifts, from a stem', withParameters({ ...dependent, stemAge: 4 }, { shiftRate: 0 })],
    ['trait-dependent', dependent],
    ['trait-independent', { ...withParameters(dependent, { lambda: 0.5, mu: 0.2 }), model: 'trait-independent' }],
    ['equal transitions', { ...withParameters(dependent, { transition: [0.2] }), equalTransitions: true }],
  ])('%s', ([, options]) => {
    const expected = computeNaiveLogLikelihood(tree, options, { getFraction: () => 0.6 });
    expect(api.logLikelihood(tree, { ...options, sampling: createUniformSampling(0.6) })).toBeCloseTo(expected, 6);
  });

  test('with sampling by state', () => {
    const fractions = [0.3, 1, 0.7];
    const expected = computeNaiveLogLikelihood(tree, dependent, { getFraction: (_, state) => fractions[state] });
    expect(api.logLikelihood(tree, { ...dependent, sampling: createUniformSampling(fractions) })).toBeCloseTo(
      expected,
      6,
    );
  });

  test('with sampling by nested clades', () => {
    const cladeSampling = [
      { tips: ['D'], fraction: 0.1 },
      { tips: ['B', 'E'], fraction: 0.4 },
    ];
    const getFraction = (node) => (['D', 'x'].includes(tree.labels[node]) ? 0.1 : node >= 1 && node <= 9 ? 0.4 : 0.8);
    const expected = computeNaiveLogLikelihood(tree, shifts, { getFraction });
    expect(api.logLikelihood(tree, { ...shifts, sampling: createUniformSampling(0.8), cladeSampling })).toBeCloseTo(
      expected,
      6,
    );
  });
});

describe('special cases', () => {
  test.for([
    [{}, 0.6, 0.3],
    [{ sampling: createUniformSampling(0.01), stemAge: 5 }, 4, 3.9],
    [{ condition: 'none' }, 0.6, 0.3],
    [{ sampling: createUniformSampling(0.5) }, 1, 400],
  ])('sigma 0 is birth-death: %o, lambda %d, mu %d', ([options, lambda, mu]) => {
    const expected = api.logLikelihood(tree, { model: 'birth-death', parameters: { lambda, mu }, ...options });
    const parameters = { lambda, mu, sigma: 0, shiftRate: 0.4 };
    expect(api.logLikelihood(tree, { model: 'lineage-shifts', parameters, ...options })).toBeCloseTo(expected, 7);
  });

  test('without shifts, a large tree is a mixture of birth-death models', () => {
    const large = simulateTree({ model: 'yule', parameters: { lambda: 1 }, tips: 3000 });
    const rates = [-1, 1].map((sign) => Math.exp(sign * 3 * 0.6744897501960817));
    const [slow, fast] = rates.map((lambda) => api.logLikelihood(large, { model: 'yule', parameters: { lambda } }));
    expect(slow - fast).toBeGreaterThan(1000);
    const parameters = { lambda: 1, mu: 0, sigma: 3, shiftRate: 0 };
    const actual = api.logLikelihood(large, { model: 'lineage-shifts', classes: 2, parameters });
    expect(actual).toBeCloseTo(slow + Math.log(rates[0] / (rates[0] + rates[1])), 5);
  });

  test('pooled trees add up, each with its own fraction', () => {
    const trees = [tree, parseTree('((P:1,Q:1):6,R:7);'), parseTree('(S:2,T:2);')];
    const fractions = [0.5, 0.9, 0.5];
    const parts = trees.map((one, index) =>
      api.logLikelihood(one, { ...shifts, sampling: createUniformSampling(fractions[index]) }),
    );
    expect(api.logLikelihood(trees, { ...shifts, sampling: createUniformSampling(fractions) })).toBeCloseTo(
      parts[0] + parts[1] + parts[2],
      9,
    );
  });

  test('a star tree does not depend on the order of its states', () => {
    const labels = Array.from({ length: 1500 }, (_, index) => `t${index}`);
    const star = parseTree(`(${labels.map((label) => `${label}:1`)});`);
    const evaluate = (isCommon) =>
      api.logLikelihood(star, {
        model: 'trait-independent',
        traits: Object.fromEntries(labels.map((label, index) => [label, isCommon(index) ? 'a' : 'b'])),
        parameters: { lambda: 1, mu: 0, transition: [0.01, 0.01] },
      });
    expect(evaluate((index) => index >= 500)).toBeCloseTo(
      evaluate((index) => index % 3 > 0),
      6,
    );
  });

  test('a split of two states at a tiny age has a probability in proportion to it', () => {
    const evaluate = (age) =>
      api.logLikelihood(parseTree(`((A:${age},B:${age}):${1 - age},C:1);`), {
        model: 'trait-independent',
        traits: { A: 'a', B: 'b', C: 'a' },
        parameters: { lambda: 1, mu: 0.5, transition: [0.3, 0.2] },
      });
    expect(evaluate(1e-8) - evaluate(1e-13)).toBeCloseTo(Math.log(1e5), 6);
    expect(() => evaluate(0)).toThrow(matchError('unsuitable-tree', 'split at age 0 and differ in state'));
  });

  test('extreme rates give a finite value or the error `limit`', () => {
    const evaluate = (lambda) =>
      api.logLikelihood(tree, {
        model: 'lineage-shifts',
        parameters: { lambda, mu: lambda / 2, sigma: 3, shiftRate: 0.1 },
      });
    for (const lambda of [1e-9, 1, 50]) expect(evaluate(lambda)).toBeGreaterThan(-1e4);
    expect(() => evaluate(1e9)).toThrow(matchError('limit', 'unit of time'));
  });
});

describe('simulated trees have a mean score of 0', () => {
  const design = { age: 3, count: 1200, seed: 5 };

  test('lineage-shifts', () => {
    const options = { ...shifts, classes: 8, sampling: createUniformSampling(0.6) };
    const { trees } = api.simulate({ ...options, ...design });
    const batches = Array.from({ length: 60 }, (_, index) => trees.slice(20 * index, 20 * index + 20));
    expectZeroScore(batches.map((batch) => ({ trees: batch, options: { ...options, independent: true } })));
  });

  test.for([
    ['trait-dependent', { lambda: [0.3, 0.9], mu: [0.2, 0.4] }],
    ['trait-independent', { lambda: 0.6, mu: 0.3 }],
  ])('%s', ([model, rates]) => {
    const parameters = { ...rates, transition: [0.4, 0.15], sigma: 0.6, shiftRate: 0.3 };
    const options = {
      model,
      classes: 2,
      parameters,
      sampling: createUniformSampling([0.9, 0.5]),
      traits: { P: 'a', Q: 'b' },
    };
    const simulated = api.simulate({ ...options, ...design, count: 500 });
    // The two labels that match no tip keep both states in the table.
    expectZeroScore(
      simulated.trees.map((trees, index) => ({
        trees,
        options: { ...options, traits: { ...options.traits, ...simulated.traits[index] } },
      })),
    );
  });
});

describe('refusals', () => {
  const cladeSampling = [{ tips: ['A', 'B'], fraction: 0.5 }];

  test.for([
    ['branching times', { branchingTimes: [3, 2, 1] }, shifts, 'unsuitable-tree', 'needs the tree itself'],
    ['no traits', tree, { ...dependent, traits: undefined }, 'invalid-option', 'traits is required'],
    ['one state', tree, { ...dependent, traits: { A: 'a' } }, 'invalid-option', 'from 2 to 6 states, and has 1'],
    [
      'no matching label',
      tree,
      { ...dependent, traits: { a1: 'a', b1: 'b', c1: 'c' } },
      'invalid-option',
      'none of the tips',
    ],
    [
      'too few fractions',
      tree,
      { ...dependent, sampling: createUniformSampling([0.5, 1]) },
      'invalid-option',
      '2 values for 3 states',
    ],
    ['too many types', tree, { ...dependent, classes: 32 }, 'invalid-option', 'at most 21'],
    [
      'a repeated clade',
      tree,
      { ...shifts, cladeSampling: [...cladeSampling, { tips: ['C', 'A'], fraction: 1 }] },
      'invalid-option',
      'two entries',
    ],
    ['an unknown tip', tree, { ...shifts, cladeSampling: [{ tips: ['Z'], fraction: 1 }] }, 'unknown-tip', '"Z"'],
  ])('%s', ([, data, options, code, message]) => {
    expect(() => api.logLikelihood(data, options)).toThrow(matchError(code, message));
  });

  test('a simulation of sampling by clade', () => {
    expect(() => api.simulate({ ...shifts, cladeSampling, tips: 10 })).toThrow(
      matchError('invalid-option', 'cannot be simulated'),
    );
  });
});
