import { readTrees } from 'cladence';
import { expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { createCaterpillarText } from '../support/trees.js';

const createStarText = (nodes) => `(${','.repeat(nodes - 2)});`;

// This test is first, because memory that earlier tests had taken would hide its own.
test('a foreign block is skipped as it streams', async () => {
  const megabyte = new TextEncoder().encode('ACGT'.repeat(250_000));
  async function* generateFile() {
    yield '#NEXUS\nbegin data; matrix\n';
    for (let row = 0; row < 10; row++) {
      yield `'taxon; ${row}' [a; comment] `;
      for (let count = 0; count < 30; count++) yield megabyte;
      yield '\n';
    }
    yield ';\nend;\nbegin trees; tree a = (A,B); end;';
  }
  const initialMemory = process.memoryUsage.rss();
  let peakMemory = initialMemory;
  const onProgress = () => {
    peakMemory = Math.max(peakMemory, process.memoryUsage.rss());
  };
  expect((await readTrees(generateFile(), { onProgress })).trees[0].tipLabels).toEqual(['A', 'B']);
  // The block has 300 MB.
  expect(peakMemory - initialMemory).toBeLessThan(200e6);
});

test('a caterpillar of a million tips reads, summarises, writes and reroots', () => {
  const text = createCaterpillarText(1_000_000);
  const tree = parseTree(text);
  expect(api.summarize(tree)).toMatchObject({ tips: 1_000_000, height: 999_999, ultrametric: true });
  expect(api.writeTrees(tree) === `${text}\n`).toBe(true);
  expect(api.reroot(tree, { outgroup: ['t0'] }).tipCount).toBe(1_000_000);
});

test('10,000 errors in a row leave the instance working', () => {
  const invalidTexts = [
    '((A,B);',
    '(A:x,B);',
    "('A,B);",
    '<xml>',
    '#NEXUS begin trees; translate 1 A; tree a = (1,2);',
  ];
  for (let call = 0; call < 10_000; ++call)
    expect(() => api.readTrees(invalidTexts[call % invalidTexts.length])).toThrow(/Line|XML/);
  expect(parseTree('(A,B);').tipLabels).toEqual(['A', 'B']);
});

test.each([
  ['nodes in a tree', () => createStarText(20_000_001), /20 million nodes/],
  ['nodes kept', () => createStarText(10_000).repeat(10_001), /100 million nodes/],
  ['trees kept', () => createStarText(3).repeat(2_000_001), /2 million trees/],
])('too many %s are refused', async (_, createText, message) => {
  const text = createText();
  expect(() => api.readTrees(text)).toThrow(matchError('limit', message));
  await expect(readTrees(text)).rejects.toEqual(matchError('limit', message));
});

test('trees that are not kept do not count', () => {
  expect(api.readTrees(createStarText(3).repeat(2_000_001), { thin: 1_000_000 }).trees).toHaveLength(3);
});

test('a file that only starts out as if it would exceed a limit is read whole', async () => {
  const { trees } = await readTrees(createStarText(3).repeat(30_000) + ' '.repeat(20_000_000));
  expect(trees).toHaveLength(30_000);
});

test.each([
  ['label', (text) => `(${text},B);`],
  ['quoted label', (text) => `('${text}',B);`],
  ['comment', (text) => `(A[${text}],B);`],
])('a %s of over 16 MB is refused', (_, createText) => {
  expect(() => api.readTrees(createText('x'.repeat(16_000_001)))).toThrow(matchError('limit', /16 MB/));
});
