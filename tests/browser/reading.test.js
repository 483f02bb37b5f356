import { expect, test } from 'vitest';
import { chromiumPath, launchChromium } from './browsers.js';
import { serveLibrary } from './workbench.js';

// As text, because Vitest rewrites an import in a function.
const readInPage = `(async () => {
  const { readTrees } = await import('/browser.js');
  const plain = new Blob(Array.from({ length: 20000 }, (_, index) => '(Élan:' + index + ',B:1);\\n'));
  const gzipped = await new Response(plain.stream().pipeThrough(new CompressionStream('gzip'))).blob();
  const read = (source) => readTrees(source, { burnin: 0.5, thin: 5000 }).then(
    ({ trees }) => trees.map((tree) => tree.tipLabels[0] + tree.lengths[1]).join(), (error) => error.code);
  return Promise.all([plain, plain.stream(), gzipped, gzipped.stream(), gzipped.slice(0, -100)].map(read));
})()`;

test.skipIf(!chromiumPath)('Chromium reads Blobs and streams, gzipped or not', async ({ onTestFinished }) => {
  const [server, browser] = await Promise.all([serveLibrary(), launchChromium()]);
  onTestFinished(() => Promise.all([server.close(), browser.close()]));
  const page = await browser.newPage();
  await page.goto(server.url);
  expect(await page.evaluate(readInPage)).toEqual([...Array(4).fill('Élan10000,Élan15000'), 'unsupported-format']);
});
