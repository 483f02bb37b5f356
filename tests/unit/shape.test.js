import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { createCaterpillarText } from '../support/trees.js';

const dated = parseTree('(((A:1,B:1):2,C:3):1,(D:2,E:2):2):7;');

describe('summarize', () => {
  test('measures a dated tree, without the branch above its root', () => {
    // Two, three, four and five lineages each last 1, so the length so far is 2, 5, 9 and 14.
    const gamma = ((2 + 5 + 9) / 3 - 14 / 2) / (14 * Math.sqrt(1 / 36));
    expect(api.summarize(dated)).toEqual({
      tips: 5,
      internalNodes: 4,
      polytomies: 0,
      totalLength: 14,
      height: 4,
      binary: true,
      rooted: true,
      ultrametric: true,
      gamma: expect.closeTo(gamma, 12),
      colless: 2,
      sackin: 12,
    });
  });

  test.each([
    ['((A,B),C);', { totalLength: null, height: null, ultrametric: null, gamma: null, colless: 1, sackin: 5 }],
    ['((A:1,B:2):1,C:1);', { height: 3, ultrametric: false, gamma: null }],
    ['((A:1,B:1,C:1):1,D:2);', { binary: false, polytomies: 1, colless: null, sackin: 7 }],
    ['((A:1,B:1):1,C:1,D:1);', { rooted: false, colless: null, sackin: null }],
    ['(A:1,B:1);', { ultrametric: true, gamma: null }],
    ['((A:0,B:0):0,C:0);', { height: 0, gamma: null }],
  ])('gives null for what %s does not define', (text, expected) => {
    expect(api.summarize(parseTree(text))).toMatchObject(expected);
  });

  test('passes through single-child nodes', () => {
    const { gamma, colless, sackin } = api.summarize(dated);
    const stretched = parseTree('((((A:1,B:1):2,(C:1):2):1,((D:2,E:2):1):1):5);');
    expect(api.summarize(stretched)).toMatchObject({ gamma, colless, sackin, binary: false, height: 9 });
  });
});

describe('branchingTimes', () => {
  test('lists splits oldest first, and a polytomy once for each', () => {
    expect([...api.branchingTimes(dated)]).toEqual([4, 3, 2, 1]);
    expect([...api.branchingTimes(parseTree('((A:1,B:1,C:1):1,D:2);'))]).toEqual([2, 1, 1]);
  });

  test('names the tip that is not at the present', () => {
    expect(() => api.branchingTimes(parseTree('((A:1,B:5):1,C:2);'))).toThrow(matchError('not-ultrametric', '"B"'));
  });
});

describe('lineagesThroughTime', () => {
  const toArrays = ({ ages, lineages }) => [[...ages], [...lineages]];

  test('rises at each split and ends at the present', () => {
    expect(toArrays(api.lineagesThroughTime(dated))).toEqual([
      [4, 3, 2, 1, 0],
      [2, 3, 4, 5, 5],
    ]);
  });

  test('falls where a tip ends early', () => {
    expect(toArrays(api.lineagesThroughTime(parseTree('((A:1,B:3):1,C:4);')))).toEqual([
      [4, 3, 2, 0],
      [2, 3, 2, 2],
    ]);
  });

  test('gives an array for an array, and names the tree that fails', () => {
    expect(api.lineagesThroughTime([dated])).toEqual([api.lineagesThroughTime(dated)]);
    expect(() => api.lineagesThroughTime([dated, parseTree('(A,B);')])).toThrow(
      matchError('missing-lengths', 'Tree 2'),
    );
  });
});

describe('estimateBeta', () => {
  const even = '((A,B),(C,D));';
  const uneven = '(((A,B),C),D);';
  const createQuartets = (evens, unevens) => api.readTrees(even.repeat(evens) + uneven.repeat(unevens)).trees;

  // Four tips split evenly with probability p = 3(β + 2) / (7β + 18), so a set of them is a binomial sample.
  test.each([
    [10, 20, 0],
    [3, 8, -1],
    [10, 40, -1.5],
  ])('%i even and %i uneven quartets give %d, with the binomial standard error', (evens, unevens, beta) => {
    const estimate = api.estimateBeta(createQuartets(evens, unevens), { independent: true });
    const p = evens / (evens + unevens);
    expect(estimate.beta).toBeCloseTo(beta, 5);
    expect(estimate.standardError).toBeCloseTo(
      (Math.sqrt((p * (1 - p)) / (evens + unevens)) * (7 * beta + 18) ** 2) / 12,
      4,
    );
    expect(estimate).toMatchObject({ splits: evens + unevens, warnings: [] });
  });

  test('ends the interval where the log-likelihood has fallen by half the chi-squared quantile', () => {
    const { interval, logLikelihood } = api.estimateBeta(createQuartets(100, 400), { independent: true, level: 0.99 });
    for (const beta of interval) {
      const p = (3 * (beta + 2)) / (7 * beta + 18);
      expect(100 * Math.log(p) + 400 * Math.log((1 - p) / 2)).toBeCloseTo(logLikelihood - 6.634896601 / 2, 5);
    }
  });

  test('gives a curve that reaches beyond the interval, only when asked', () => {
    const trees = createQuartets(100, 400);
    const { curve, ...estimate } = api.estimateBeta(trees, { independent: true, curve: true });
    expect(api.estimateBeta(trees, { independent: true })).toStrictEqual(estimate);
    expect(curve.beta[0]).toBeLessThan(estimate.interval[0]);
    expect(curve.beta.at(-1)).toBeGreaterThan(estimate.interval[1]);
    expect(Math.max(...curve.logLikelihood)).toBeCloseTo(estimate.logLikelihood, 2);
  });

  test.each([
    [even, 10],
    [uneven, -2],
  ])('puts %s exactly on the bound %d, and says so', (text, beta) => {
    expect(api.estimateBeta(parseTree(text))).toMatchObject({
      beta,
      standardError: null,
      warnings: [{ code: 'on-bound' }],
    });
  });

  test('skips and counts polytomies', () => {
    const estimate = api.estimateBeta(parseTree('((A,B,C,D),((E,F),(G,H)));'));
    expect(estimate).toMatchObject({ splits: 2, polytomies: 1 });
    expect(estimate.warnings.map(({ code }) => code)).toContain('skipped-polytomies');
  });

  test('refuses what it cannot estimate', () => {
    expect(() => api.estimateBeta(createQuartets(1, 1))).toThrow(matchError('same-taxa'));
    expect(() => api.estimateBeta(parseTree('((A,B),C);'))).toThrow(matchError('too-few-tips'));
    expect(() => api.estimateBeta(parseTree('[&R](A,B,C,D,E);'))).toThrow(matchError('too-few-tips', 'two-way'));
    expect(() => api.estimateBeta(parseTree('(((A,B),(C,D)),E,F);'))).toThrow(matchError('unrooted'));
    expect(() => api.estimateBeta(dated, { level: 95 })).toThrow(matchError('invalid-option', 'level'));
  });
});

test('a caterpillar of a million tips has its closed forms', () => {
  const tips = 1e6;
  const tree = parseTree(createCaterpillarText(tips));
  expect(api.summarize(tree)).toMatchObject({ height: tips - 1, colless: ((tips - 1) * (tips - 2)) / 2 });
  expect(api.branchingTimes(tree)[0]).toBe(tips - 1);
  expect(api.lineagesThroughTime(tree).lineages.at(-1)).toBe(tips);
  const { beta, interval, logLikelihood } = api.estimateBeta(tree);
  expect(beta).toBe(-2);
  expect(interval[1]).toBeLessThan(-1.9999);
  expect(logLikelihood).toBeCloseTo((tips - 3) * Math.log(0.5), 3);
});
