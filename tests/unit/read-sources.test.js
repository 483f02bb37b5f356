import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { readBranchingTimes, readTable, readTrees } from 'cladence';
import { describe, expect, test, vi } from 'vitest';
import { api, matchError } from '../support/api.js';
import { createCaterpillarText, getTreeContent } from '../support/trees.js';

const formatSample = (state) => `tree STATE_${state} [&lnP=-${state}] = [&R] ((1:${state},2:[&rate=0.5]1):1,3:2);\r\n`;
const samples = Array.from({ length: 4000 }, (_, state) => formatSample(state)).join('');
const posterior = `#NEXUS\r\nbegin trees;\r\ntranslate 1 Élan, 2 '熊 猫', 3 🐸;\r\n${samples}end;\r\n`;
const bytes = new TextEncoder().encode(posterior);

function* splitBytes(content, size) {
  for (let offset = 0; offset < content.length; offset += size) yield content.subarray(offset, offset + size);
}

const toPlainData = ({ trees, ...rest }) => ({ ...rest, text: api.writeTrees(trees, { format: 'nexus' }) });

const sources = {
  string: () => posterior,
  bytes: () => bytes,
  'an ArrayBuffer': () => bytes.buffer,
  'a Blob': () => new Blob([bytes]),
  'a web stream': () => new Blob([bytes]).stream(),
  'a Node stream of odd pieces': () => Readable.from(splitBytes(bytes, 997)),
  'a Node stream of text': () => Readable.from(splitBytes(bytes, 997), { objectMode: false }).setEncoding('utf8'),
  'gzipped bytes': () => gzipSync(bytes),
  'a gzipped Blob': () => new Blob([gzipSync(bytes, { level: 0 })]),
  'a gzipped stream, byte by byte': () => Readable.from(splitBytes(gzipSync(bytes), 1)),
};

describe.each([{}, { burnin: 0.25, thin: 7 }, { burnin: 3990 }])('with %o', (options) => {
  test.each(Object.keys(sources))('%s gives what the sync entry gives', async (kind) => {
    expect(toPlainData(await readTrees(sources[kind](), options))).toEqual(
      toPlainData(api.readTrees(posterior, options)),
    );
  });
});

test('a tree may be longer than many chunks', async () => {
  const text = createCaterpillarText(50_000);
  expect(toPlainData(await readTrees(text))).toEqual(toPlainData(api.readTrees(text)));
});

test.each([65_534, 65_535, 65_536, 65_537])('a character may be split at byte %i', async (offset) => {
  const { trees } = await readTrees(`${' '.repeat(offset - 1)}(🐸,B);`);
  expect(trees[0].tipLabels).toEqual(['🐸', 'B']);
});

test('an error far into a file has its line and column, and the next call works', async () => {
  const broken = posterior.replace('(1:3000,', '(1:30x0,');
  await expect(readTrees(broken)).rejects.toMatchObject({ code: 'syntax', line: 3004, column: 41 });
  expect(getTreeContent((await readTrees('(A,B);')).trees[0])).toEqual(
    getTreeContent(api.readTrees('(A,B);').trees[0]),
  );
});

test('files read at the same time do not mix', async () => {
  const files = await Promise.all([1, 2, 3, 4, 5].map((thin) => readTrees(bytes, { thin })));
  expect(files.map(({ trees }) => trees.length)).toEqual([4000, 2000, 1334, 1000, 800]);
});

test('progress rises to its total', async () => {
  const reports = [];
  await readTrees(new Blob([bytes]), { burnin: 0.1, onProgress: (progress) => reports.push(progress) });
  const done = reports.map((report) => report.done);
  expect(done.length).toBeGreaterThan(1);
  expect(done).toEqual(done.toSorted((a, b) => a - b));
  expect(reports.at(-1)).toEqual({ done: 2 * bytes.length, total: 2 * bytes.length });
});

test('an abort rejects with its reason and closes the stream', async () => {
  const controller = new AbortController();
  const cancel = vi.fn();
  const endless = new ReadableStream({ pull: (stream) => stream.enqueue('(A,B);'.repeat(1000)), cancel });
  const onProgress = () => setTimeout(() => controller.abort('enough'));
  await expect(readTrees(endless, { signal: controller.signal, onProgress })).rejects.toBe('enough');
  await vi.waitFor(() => expect(cancel).toHaveBeenCalled(), { timeout: 600_000 });
  expect((await readTrees('(A,B);')).trees).toHaveLength(1);
});

test('a cut gzip file is an error, not a shorter sample', async () => {
  const cut = gzipSync(bytes).subarray(0, -200);
  await expect(readTrees(cut)).rejects.toEqual(matchError('unsupported-format', /cut short/));
});

test('a gzip file may have many members, and empty ones', async () => {
  const members = [...splitBytes(bytes, 30_011), new Uint8Array()].map((piece) => gzipSync(piece));
  expect(toPlainData(await readTrees(Buffer.concat(members)))).toEqual(toPlainData(api.readTrees(posterior)));
});

test('a changed digit in any gzip member is an error, and so is a cut in a header', async () => {
  const member = gzipSync('(A:1,B:1);', { level: 0 });
  const damaged = Buffer.from(member);
  damaged[damaged.indexOf('A:1') + 2] += 1;
  for (const members of [
    [damaged, member],
    [member, damaged],
    [member, member.subarray(0, 5)],
  ]) {
    await expect(readTrees(Buffer.concat(members))).rejects.toEqual(matchError('unsupported-format', /damaged/));
  }
});

test('tables and lists of ages come from the same sources', async () => {
  expect((await readTable(new Blob([gzipSync('a,b\nx,1\n')]))).rows).toEqual([{ a: 'x', b: '1' }]);
  expect(await readBranchingTimes(Readable.from(['2.5\n', '1\n']))).toEqual({ branchingTimes: [2.5, 1] });
});

test.each([bytes, gzipSync(bytes, { level: 0 })])('a stream that fails is an error too (%#)', async (content) => {
  async function* createFailingStream() {
    yield content.subarray(0, 200_000);
    throw new Error('disk gone');
  }
  await expect(readTrees(createFailingStream())).rejects.toEqual(matchError('load-failed', /disk gone/));
});

test('each entry says what it takes', async () => {
  await expect(readTrees(42)).rejects.toEqual(matchError('invalid-option', /text or bytes/));
  await expect(readTrees(undefined)).rejects.toEqual(matchError('invalid-option', /text or bytes/));
  await expect(readTrees('(A,B);', { burnIn: 1 })).rejects.toEqual(matchError('invalid-option', /burnIn/));
  expect(() => api.readTrees(new Blob([bytes]))).toThrow(matchError('invalid-option', /Blob/));
  expect(() => api.readTrees(gzipSync(bytes))).toThrow(matchError('unsupported-format', /gzipped/));
});
