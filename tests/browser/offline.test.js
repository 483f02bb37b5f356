import { once } from 'node:events';
import { copyFileSync, cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { buildServiceWorker } from '../../js/scripts/pages.js';
import { projectRoot } from '../../js/scripts/shell.js';
import { firefoxPath, launchFirefox } from './browsers.js';
import { describeInChromium } from './suite.js';

const siteDirectory = join(projectRoot, 'site');
const contentTypes = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.svg': 'image/svg+xml' };

function createTemporaryDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'cladence-'));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}

/** Serves `directory` from a sub-path. `redirectsHtml` redirects page.html to page, as some static hosts do. */
async function startHost({ directory = siteDirectory, redirectsHtml = false } = {}) {
  const basePath = '/lab/cladence/';
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, 'http://localhost');
    if (redirectsHtml && pathname.endsWith('.html')) {
      return response.writeHead(308, { Location: pathname.replace(/(index)?\.html$/, '') }).end();
    }
    const name = pathname.slice(basePath.length) || 'index';
    const path = join(directory, extname(name) ? name : `${name}.html`);
    if (!existsSync(path)) return response.writeHead(404).end();
    const contentType = contentTypes[extname(path)] ?? 'application/octet-stream';
    response.writeHead(200, { 'Content-Type': contentType, 'Cache-Control': 'no-store' }).end(readFileSync(path));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  return { url: `http://127.0.0.1:${server.address().port}${basePath}`, stop };
}

/** Returns the file: URL of a copy of the single file, with no other file beside it. */
function isolateSingleFile() {
  const path = join(createTemporaryDirectory(), 'copy.html');
  copyFileSync(join(siteDirectory, 'cladence.html'), path);
  return pathToFileURL(path).href;
}

const waitForServiceWorker = (page) => page.waitForFunction(() => navigator.serviceWorker.controller);

/** Exercises the workers, the WebAssembly and the plotting code. */
async function expectWorking(workbench) {
  await workbench.openExample('Early radiation');
  await workbench.goTo('Shape');
  await workbench.waitForFigure('Lineages through time');
}

describeInChromium('without a network', (open) => {
  test.each([false, true])(
    'the site and the single file load after one visit (redirects: %s)',
    async (redirectsHtml) => {
      const host = await startHost({ redirectsHtml });
      const workbench = await open({ url: host.url });
      const { page } = workbench;
      await waitForServiceWorker(page);
      for (const isOnline of [true, false]) {
        if (!isOnline) host.stop();
        for (const path of ['cladence.html', 'index.html?from=bookmark', '']) {
          expect((await page.goto(host.url + path)).ok(), path).toBe(true);
        }
      }
      const [download] = await Promise.all([page.waitForEvent('download'), page.locator('a[download]').click()]);
      expect(download.suggestedFilename()).toBe('cladence.html');
      expect(readFileSync(await download.path()).equals(readFileSync(join(siteDirectory, 'cladence.html')))).toBe(true);
      await page.reload();
      await expectWorking(workbench);
    },
  );

  test('the cached copy updates to a new release', async () => {
    const directory = createTemporaryDirectory();
    cpSync(siteDirectory, directory, { recursive: true });
    const host = await startHost({ directory });
    const workbench = await open({ url: host.url });
    const { page } = workbench;
    await waitForServiceWorker(page);
    const [oldCacheName] = await page.evaluate(() => caches.keys());

    writeFileSync(join(directory, 'assets', 'release.js'), "document.body.dataset.release = 'new';");
    const html = readFileSync(join(directory, 'index.html'), 'utf8');
    writeFileSync(
      join(directory, 'index.html'),
      html.replace('</head>', '<script defer src="assets/release.js"></script>$&'),
    );
    await buildServiceWorker(directory);
    const getRelease = () => page.locator('body').getAttribute('data-release');

    // The new release shows at once. Its service worker waits until no tab uses the old one.
    const newWorker = page.context().waitForEvent('serviceworker');
    await page.reload();
    expect(await getRelease()).toBe('new');
    const worker = await newWorker;
    const poll = (read) => expect.poll(() => worker.evaluate(read), { timeout: 300_000 });
    await poll(() => self.serviceWorker.state).toBe('installed');
    await page.goto('about:blank');
    await poll(() => self.serviceWorker.state).toBe('activated');

    host.stop();
    await page.goto(host.url);
    expect(await getRelease()).toBe('new');
    expect(await page.evaluate(() => caches.keys())).toEqual([expect.not.stringContaining(oldCacheName)]);
    await expectWorking(workbench);
  });

  test('a view whose script cannot be loaded says so, and a reload brings it back with the work', async () => {
    const workbench = await open({ serviceWorkers: 'block' });
    const { page } = workbench;
    await page.route('**/lazy-views-*', (route) => route.abort());
    await workbench.reload();
    await workbench.openExample('Early radiation');
    await workbench.goTo('Shape');
    expect(await workbench.readErrors()).toEqual([expect.stringContaining('could not be loaded. Reload the page.')]);
    await workbench.waitUntilStored();
    await page.unrouteAll();
    await workbench.reload();
    await workbench.waitForFigure('Lineages through time');
    expect(new Set(workbench.errors.splice(0))).toEqual(new Set(['Failed to load resource: net::ERR_FAILED']));
  });

  test('the single file works from file://', async () => {
    await expectWorking(await open({ url: isolateSingleFile(), offline: true }));
  });
});

test.skipIf(!firefoxPath)('the site and the single file work in Firefox', async () => {
  const [host, browser] = await Promise.all([startHost(), launchFirefox()]);
  onTestFinished(() => browser.close());
  for (const url of [host.url, isolateSingleFile()]) {
    const page = await browser.newPage();
    page.setDefaultTimeout(0);
    const errors = [];
    page.on('pageerror', (error) => errors.push(error.message));
    await page.goto(url);
    await page.locator('.examples button').click();
    await page.waitForSelector('canvas');
    await page.locator('nav [href="#shape"]').click();
    await page.waitForSelector('[aria-label="Lineages through time"] svg');
    expect(errors).toEqual([]);
  }
});
