import { describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';

const writeTree = (tree) => api.writeTrees(tree, { annotations: false }).trim();

describe('selectClade', () => {
  const { trees } = api.readTrees(`
    [&W 2] (((A:1,B:1):1,C:2)Inner:2,(D:1,E:1):3);
    [&W 3] (((A:1,D:1):1,(B:1,C:1):1):2,E:4);
    [&W 3] (((A:1,B:1):1,(D:1,C:1):1):1,E:3);`);

  test.each([{ tips: ['A', 'B', 'C'] }, { label: 'Inner' }])('by %o gives every tree the same tips', (options) => {
    const selection = api.selectClade(trees, options);
    expect(selection.trees.map(writeTree)).toEqual([
      '((A:1,B:1):1,C:2)Inner:2;',
      '(A:2,(B:1,C:1):1):2;',
      '((A:1,B:1):1,C:2):1;',
    ]);
    expect(selection).toMatchObject({ tips: ['A', 'B', 'C'], cladeShare: 0.25 });
  });

  test('takes two tips for the most frequent clade of their common ancestor', () => {
    const { tips, cladeShare } = api.selectClade(trees, { tips: 'A, C' });
    expect([tips.toSorted(), cladeShare]).toEqual([['A', 'B', 'C', 'D'], 0.75]);
  });

  test('is extractClade for one tree', () => {
    expect(api.selectClade(trees[1], { tips: ['A', 'B', 'C'] })).toMatchObject({
      tips: ['A', 'D', 'B', 'C'],
      cladeShare: 1,
    });
  });

  test('names the tree that lacks a tip', () => {
    const sample = [trees[0], parseTree('((A,B),D);')];
    expect(() => api.selectClade(sample, { label: 'Inner' })).toThrow(matchError('unknown-tip', /Tree 2.*"C"/));
  });
});

describe('splitClades', () => {
  const tree = parseTree(
    "((((Aus_a:1,'Aus b':1)90:2,(Bus_a:2,(Bus_b:1,Cus_a:1):1)Mixed:1):2,((Dus_a:1,Dus_b:1):3):1):1,Eus_a:6);",
  );
  const listClades = ({ clades }) =>
    clades.map((clade) => [clade.name, clade.tree.tipCount, clade.crownAge, clade.stemAge]);
  const listSkipped = ({ skipped }) => skipped.map(({ name, code }) => [name, code]);

  test('by age gives the clades whose stems cross it', () => {
    const split = api.splitClades(tree, { age: 2 });
    expect(listClades(split)).toEqual([
      ['clade_1', 2, 1, 3],
      ['Mixed', 3, 2, 3],
      ['clade_3', 2, 1, 5],
    ]);
    expect(writeTree(split.clades[2].tree)).toBe('(Dus_a:1,Dus_b:1):4;');
    expect(listSkipped(split)).toEqual([['Eus_a', 'too-few-tips']]);
    expect(listClades(api.splitClades(tree, { age: 100 }))).toEqual([['clade_1', 8, 6, null]]);
  });

  test('by genus skips those that are small or not monophyletic', () => {
    const split = api.splitClades(tree, { genus: true });
    expect(listClades(split)).toEqual([
      ['Aus', 2, 1, 3],
      ['Dus', 2, 1, 5],
    ]);
    expect(listSkipped(split)).toEqual([
      ['Bus', 'not-monophyletic'],
      ['Cus', 'too-few-tips'],
      ['Eus', 'too-few-tips'],
    ]);
    expect(split.skipped[0].reason).toMatch(/not monophyletic.*1 more, such as "Cus_a"/);
    expect(api.splitClades(tree, { genus: true, minTips: 3 }).clades).toEqual([]);
    expect(listClades(api.splitClades(tree, { genus: true, minTips: 1 }))).toContainEqual(['Eus', 1, 0, 6]);
  });

  test('by groups matches spaces to underscores, and reports other names', () => {
    const groups = { 'Aus a': 'One', Aus_b: 'One', Dus_a: 'Two', Dus_bb: 'Two', Eus_a: null };
    const split = api.splitClades(tree, { groups });
    expect([listClades(split), listSkipped(split)]).toEqual([[['One', 2, 1, 3]], [['Two', 'too-few-tips']]]);
    expect(split.warnings[0].message).toContain('"Dus_bb" (nearest: "Dus_b")');
  });

  test('gives no ages for a tree that is not dated', () => {
    const undated = parseTree('((A_a,A_b),B_a);');
    expect(listClades(api.splitClades(undated, { genus: true }))).toEqual([['A', 2, null, null]]);
    expect(() => api.splitClades(undated, { age: 1 })).toThrow(matchError('missing-lengths'));
  });

  test('gives dated clades of a dated tree, however young they are', () => {
    const noisy = parseTree('((A_a:0.0100001,A_b:0.0101001):99.99,B_a:100);');
    expect(api.summarize(api.splitClades(noisy, { genus: true }).clades[0].tree).ultrametric).toBe(true);
  });

  test.each([
    [{}, 'invalid-option', /exactly one of age, groups, genus/],
    [{ age: 1, genus: true }, 'invalid-option', /exactly one/],
    [{ groups: new Map([['Aus_a', 'One']]) }, 'invalid-option', /groups must be an object/],
    [{ groups: { Zus: 'One' } }, 'unknown-tip', /names no tip/],
  ])('refuses %o', (options, code, message) => {
    expect(() => api.splitClades(tree, options)).toThrow(matchError(code, message));
  });
});
