import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeJson, encodeJson } from '../../demo/analysis/saved/json.ts';
import { createBlob, splitText } from '../../demo/blob.ts';
import { api } from '../support/api.js';

const codec = { write: async (trees) => api.writeTrees(trees), read: async (text) => api.readTrees(text).trees };

const roundTrip = async (value) => decodeJson(JSON.parse(await (await encodeJson(value, codec)).text()), codec);

test('any JSON value comes back', async () => {
  const property = fc.asyncProperty(
    fc.jsonValue(),
    async (value) => JSON.stringify(await roundTrip(value)) === JSON.stringify(value),
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('typed arrays and non-finite numbers come back', async () => {
  const value = {
    rates: Float64Array.of(0.1, NaN),
    nodes: Int32Array.of(-1),
    interval: [-Infinity, Infinity],
    label: 'NaN',
  };
  expect(await roundTrip({ ...value, absent: undefined })).toStrictEqual(value);
});

test('trees come back, alone or in a list', async () => {
  const { trees } = api.readTrees('((a:1,b:1):1,c:2);((a:1,c:1):1,b:2);');
  const { clades, sample } = await roundTrip({ clades: [{ tree: trees[1] }], sample: trees });
  expect(api.writeTrees([clades[0].tree, ...sample])).toBe(api.writeTrees([trees[1], ...trees]));
});

test('keys from users’ data, such as tip labels with trait states, are not taken for tags', async () => {
  const text = '{"$number":"1","$$tree":"<b>","$trees":"x","__proto__":"state","constructor":null}';
  expect(JSON.stringify((await roundTrip({ traits: JSON.parse(text) })).traits)).toBe(text);
});

test('a large file keeps every surrogate pair', async () => {
  const text = `a${'🐋'.repeat(1_500_000)}`;
  expect((await (await createBlob(splitText(text))).text()) === text).toBe(true);
});
