import { writeTrees } from 'cladence';
import { expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';

test.each([
  "((A:0.1,'B c':1e-300)95:2,'it''s':-0);\n",
  '[&R] (A[&rate=2]:1,B:1[&&NHX:S=ape],(C,D):1[95]);\n',
  '[&U] (1:1,2:2,3:3);\n',
  "(A:0,'5');\n",
  "'A':1;\n",
])('writes %j as it was read', (text) => {
  expect(api.writeTrees(parseTree(text))).toBe(text);
});

test('NEXUS keeps names and rooting, and quotes its own punctuation', () => {
  const trees = [parseTree("#NEXUS begin trees; tree 'a b' = [&R] (A-1,B);"), parseTree('(C,D)end;')];
  expect(api.writeTrees(trees, { format: 'nexus' })).toBe(
    "#NEXUS\nbegin taxa;\n  dimensions ntax=4;\n  taxlabels\n    'A-1'\n    B\n    C\n    D\n  ;\nend;\n" +
      "begin trees;\n  tree 'a b' = [&R] ('A-1',B);\n  tree tree2 = (C,D)'end';\nend;\n",
  );
});

test('NEXUS has a TRANSLATE table where all trees have the same tips', () => {
  const { trees } = api.readTrees("(A/1:1,'B c':2);('B c':1,A/1:2);");
  expect(api.writeTrees(trees, { format: 'nexus' })).toContain(
    "begin trees;\n  translate\n    1 'A/1',\n    2 'B c'\n  ;\n  tree tree1 = (1:1,2:2);\n  tree tree2 = (2:1,1:2);\n",
  );
});

test.each([
  ['[&R] [&W 0.5] [&lnP=-3] (A[&rate=2]:1,B:1[&&NHX:S=ape],(C,D)70:1[95]);', '(A:1,B:1,(C,D)70:1);\n'],
  ['[&U] ((A:1,B:2):1,C:1);', '(A:1,B:2,C:2);\n'],
  ['[&U] ((A:1,B:1):1,C:2);', '((A:1,B:1):1,C:2);\n'],
])('without annotations, %s is plain Newick', (text, expected) => {
  expect(api.writeTrees(parseTree(text), { annotations: false })).toBe(expected);
});

test('without annotations, NEXUS keeps the rooting and the weight', () => {
  const text = api.writeTrees(parseTree('[&R][&W 0.5](A[&rate=2]:1,B:1);'), { format: 'nexus', annotations: false });
  expect(text).toContain('tree tree1 = [&R] [&W 0.5] (1:1,2:1);');
});

test('workers write many trees in order', async () => {
  const { trees } = api.readTrees(Array.from({ length: 5000 }, (_, index) => `(A:${index},B:1);`).join(''));
  const text = await writeTrees(trees, { format: 'nexus' });
  expect(api.readTrees(text).trees.map(({ name, lengths }) => [name, lengths[1]])).toEqual(
    trees.map((_, index) => [`tree${index + 1}`, index]),
  );
});

test('refuses another format', () => {
  expect(() => api.writeTrees(parseTree('(A,B);'), { format: 'xml' })).toThrow(matchError('invalid-option', /format/));
});
