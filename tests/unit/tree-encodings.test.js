// Trees whose text does not mean what it literally says: zero lengths, rounded lengths and stated rooting.
import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';

const isUltrametric = (tree) => api.summarize(tree).ultrametric;
const getBalance = (tree) => [api.summarize(tree).colless, api.summarize(tree).sackin];

describe('internal branches of length 0', () => {
  const resolved = parseTree('(((((A:3,B:3):0,C:3):0,D:3):0,E:3):1,(F:2,G:2):2);');
  const polytomy = parseTree('((A:3,B:3,C:3,D:3,E:3):1,(F:2,G:2):2);');

  test('are a polytomy for beta and the balance indices', () => {
    expect(api.estimateBeta(resolved).beta).toBeCloseTo(3.16, 2);
    expect(api.estimateBeta(resolved)).toEqual(api.estimateBeta(polytomy));
    expect(getBalance(resolved)).toEqual([null, 14]);
  });

  test('are a polytomy for the adequacy test', () => {
    const observe = (tree) => {
      const { statistics } = api.testAdequacy(tree, api.fit(tree, { model: 'yule' }), { replicates: 5, seed: 1 });
      return [statistics.beta?.observed, statistics.colless?.observed];
    };
    expect(observe(resolved)).toEqual([expect.closeTo(3.16, 2), undefined]);
  });

  test('are placeholders where every length is 0', () => {
    expect(getBalance(parseTree('(((A:0,B:0):0,C:0):0,D:0);'))).toEqual([3, 9]);
  });
});

describe('a sampled ancestor', () => {
  const tree = parseTree('(((A:2,S:0):1,B:3):1,(C:2,D:2):2);');
  const extant = parseTree('((A:3,B:3):1,(C:2,D:2):2);');

  test('is not a split', () => {
    const { warnings, ...estimate } = api.estimateBeta(tree);
    expect(api.estimateBeta(extant)).toMatchObject(estimate);
    expect(warnings.map(({ code }) => code)).toContain('sampled-ancestors');
    expect(getBalance(tree)).toEqual(getBalance(extant));
    expect(api.lineagesThroughTime(tree)).toEqual(api.lineagesThroughTime(extant));
  });

  test.each([
    ['tips that split at the present', '(((A:0,B:0):1,C:1):1,D:3);'],
    ["ASTRAL's tip lengths of 0", '(((A:0,B:0):1,C:0):1,D:0);'],
  ])('is not inferred from %s', (_, text) => {
    expect(getBalance(parseTree(text))).toEqual([3, 9]);
  });
});

describe('rounded lengths', () => {
  const simulation = { model: 'birth-death', parameters: { lambda: 1, mu: 0.3 }, tips: 150, count: 10, seed: 1 };
  const { trees } = api.simulate(simulation);
  const roundLengths = (text, format) => text.replace(/(?<=:)[^,);]+/g, (digits) => format(Number(digits)));

  describe.each([
    ['two decimals', (length) => length.toFixed(2)],
    ['two decimals, without trailing zeros', (length) => Number(length.toFixed(2))],
    ['three significant digits', (length) => length.toPrecision(3)],
  ])('with %s', (_, format) => {
    const rounded = trees.map((tree) => parseTree(roundLengths(api.writeTrees(tree), format)));

    test('are ultrametric, and give the same rate', () => {
      expect(rounded.filter((tree) => !isUltrametric(tree))).toEqual([]);
      const fitRate = (tree) => api.fit(tree, { model: 'yule' }).parameters.lambda;
      expect(fitRate(rounded[0])).toBeCloseTo(fitRate(trees[0]), 2);
    });

    test('stay ultrametric through edits', () => {
      for (const tree of rounded) {
        const edited = [
          api.rescale(tree, { factor: 1 / 7 }),
          api.dropTips(
            tree,
            tree.tipLabels.filter((_, index) => index % 5 > 0),
          ),
          ...[...tree.parents.keys()].map((node) => api.extractClade(tree, { node })),
        ];
        expect(edited.filter((result) => !isUltrametric(result))).toEqual([]);
        expect(api.dropExtinctTips(tree).tipCount).toBe(150);
      }
    });

    test('do not hide a fossil', () => {
      // The fossil ends 0.1 before the present, beside the first tip whose branch is longer than 1.
      const addFossil = (_, label, length) => `(F:0.4,${label}:0.5):${length - 0.5}`;
      const text = api.writeTrees(trees[0]).replace(/(t\d+):([1-9][.\d]*)(?=[,)])/, addFossil);
      const tree = parseTree(roundLengths(text, format));
      expect(isUltrametric(tree)).toBe(false);
      const extant = api.dropExtinctTips(tree);
      expect([extant.tipLabels, isUltrametric(extant)]).toEqual([trees[0].tipLabels, true]);
    });
  });

  test.each([
    ['((A:0.33,B:0.33):0.33,C:0.67);', true],
    ['((A:0.33,B:0.34):0.33,C:0.67);', false],
    ['((A:0.33,B:0.33):0.33,C:0.68);', false],
    ['((A:1.01,B:1.01):1,(C:1,D:1):1);', false],
    ['((A:1,B:1):1,C:3);', false],
    ['((A:50,B:49):50,C:100);', false],
  ])('%s is ultrametric: %s', (text, expected) => {
    expect(isUltrametric(parseTree(text))).toBe(expected);
  });
});

describe('a tree marked as unrooted', () => {
  const tree = parseTree('[&U] ((A:1,B:2):1,((C:1.5,D:3):0.5,E:1):1);');

  test('is unrooted until it is rerooted, whatever the degree of its root', () => {
    expect(api.summarize(tree)).toMatchObject({ rooted: false, colless: null });
    expect(() => api.estimateBeta(tree)).toThrow(matchError('unrooted', 'marks this one as unrooted'));
    expect(api.summarize(api.dropTips(tree, ['A'])).rooted).toBe(false);
    expect(api.summarize(api.reroot(tree, { outgroup: 'A, B' })).rooted).toBe(true);
  });

  test("is rooted if it is ultrametric, as MCMCTree's are", () => {
    expect(api.summarize(parseTree('#NEXUS begin trees; utree 1 = ((A:1,B:1):1,C:2); end;')).rooted).toBe(true);
  });
});

test.each([
  ['((A:1,B:1):1,(C:1,D:1):1);', [undefined, undefined, undefined]],
  ['((A:1,B:2):1,(C:1,D:1):1);', ['not-ultrametric', undefined, undefined]],
  ['(A:1,B:2,(C:1,D:1):1);', ['not-ultrametric', 'unrooted', 'unrooted']],
  ['((A,B),(C,D));', ['missing-lengths', 'missing-lengths', undefined]],
  ['(A:0,B:0);', ['unsuitable-tree', 'unsuitable-tree', 'too-few-tips']],
])('checkSuitability gives the errors that the analyses raise for %s', (text, codes) => {
  const tree = parseTree(text);
  const getCode = (analyse) => {
    try {
      analyse();
    } catch (error) {
      return error.code;
    }
  };
  const { dated, waitingTime, beta, corrTest } = api.checkSuitability(tree);
  expect([dated?.code, waitingTime?.code, beta?.code]).toEqual(codes);
  expect(getCode(() => api.fit(tree, { model: 'birth-death' }))).toBe(dated?.code);
  expect(getCode(() => api.fit(tree, { model: 'weibull' }))).toBe(waitingTime?.code);
  expect(getCode(() => api.estimateBeta(tree))).toBe(beta?.code);
  expect(corrTest.code).toBe('too-few-tips');
});
