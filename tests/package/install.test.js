// The package as a user gets it, outside the checkout: from the tarball or, with `--mode git`, from a git URL.
import { execFile, spawn } from 'node:child_process';
import { cpSync, globSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { SourceMap } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build, createServer, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { projectRoot } from '../../js/scripts/shell.js';
import { chromiumPath, launchChromium } from '../browser/browsers.js';
import { findBrokenLinks } from '../support/markdown.js';

const fromGit = import.meta.env.MODE === 'git';
const app = realpathSync(mkdtempSync(join(tmpdir(), 'cladence-consumer-')));
const dist = join(app, 'node_modules', 'cladence', 'dist');
const expectedRate = expect.closeTo(0.2, 6);
const expectedRates = [expectedRate, expectedRate];
// Vitest sets NODE_ENV to `test`, which a user's build does not have.
const env = { ...process.env, NODE_ENV: undefined, NEXT_TELEMETRY_DISABLED: '1' };

async function run(program, args, cwd = app) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env, maxBuffer: 1e8 }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

const installPackages = (...args) => run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', ...args]);
const runTool = (name, ...args) => run(join(projectRoot, 'node_modules', '.bin', name), args);

let source = `git+${pathToFileURL(projectRoot)}`;

beforeAll(
  async () => {
    cpSync(new URL('consumer', import.meta.url), app, { recursive: true });
    if (!fromGit) {
      // npm 10 runs `prepare` regardless, which would rebuild dist/ under the other tests.
      const noScripts = ['--ignore-scripts', '--script-shell=true'];
      const packed = await run('npm', ['pack', ...noScripts, '--json', '--pack-destination', app], projectRoot);
      source = join(app, JSON.parse(packed)[0].filename);
    }
    await installPackages(source);
  },
  // From git, npm compiles the core.
  fromGit ? 3_600_000 : undefined,
);
afterAll(() => rmSync(app, { recursive: true }));

describe.skipIf(fromGit)('the tarball', () => {
  test('is clean by publint', async () => {
    expect(await runTool('publint', 'run', source, '--strict')).toContain('All good!');
  });

  test('is clean by arethetypeswrong', async () => {
    // The worker and the wasm are exported for their URLs, and are never imported.
    const assets = ['--exclude-entrypoints', 'worker.js', 'cladence.wasm'];
    expect(await runTool('attw', source, '--profile', 'esm-only', ...assets)).toMatch(/bundler.*🟢/);
  });
});

test('it installs no dependencies', () => {
  expect(readdirSync(join(app, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['cladence']);
});

test('it contains every file that its README and docs link to', () => {
  const packageDirectory = join(dist, '..');
  const pages = globSync('{.,docs}/*.md', { cwd: packageDirectory });
  expect(pages).toEqual(expect.arrayContaining(['README.md', join('docs', 'api.md')]));
  expect(pages.flatMap((page) => findBrokenLinks(packageDirectory, page))).toEqual([]);
});

describe("a browser's download", () => {
  const listFiles = () => globSync(['browser*.js', 'worker.js', 'cladence.wasm'], { cwd: dist });

  test('has the entry, the worker and the core', () => {
    expect(listFiles()).toEqual(expect.arrayContaining(['browser.js', 'worker.js', 'cladence.wasm']));
  });

  test('is at most 600 KB gzipped', () => {
    const byteCount = listFiles().reduce((sum, file) => sum + gzipSync(readFileSync(join(dist, file))).length, 0);
    expect(byteCount).toBeLessThanOrEqual(600_000);
  });
});

test('both entries run a fit in Node', async () => {
  expect(JSON.parse(await run(process.execPath, ['node.js']))).toEqual(expectedRates);
});

test('the command runs a fit, and a batch on workers', async () => {
  const runShell = (command) => run('sh', ['-c', command.replaceAll('cladence', 'node_modules/.bin/cladence')]);
  const fit = await runShell("echo '((A:2,B:2):1,(C:2,D:2):1);' | cladence fit --model yule --json");
  expect(JSON.parse(fit).parameters.lambda).toEqual(expectedRate);
  const trees = await runShell(
    'cladence simulate --model yule --parameters lambda=1 --tips 99 --count 9999 --workers 2',
  );
  expect(trees.split(';')).toHaveLength(10_000);
});

test.each([
  ['Node', '--module nodenext'],
  ['a bundler', '--module esnext --moduleResolution bundler'],
])('the types check in a strict project for %s', async (_, resolution) => {
  const strict = '--noEmit --strict --exactOptionalPropertyTypes --target es2022 --lib es2022,dom';
  expect(await runTool('tsc', ...`${strict} ${resolution} typed.ts`.split(' '))).toBe('');
});

test('source maps lead from the bundles to the lines of the sources', () => {
  const marker = 'Could not start the WebAssembly core';
  const bundles = readdirSync(dist).filter((name) => name.endsWith('.js'));
  const marked = bundles.filter((name) => readFileSync(join(dist, name), 'utf8').includes(marker));
  expect(marked.length).toBeGreaterThanOrEqual(3);
  for (const name of marked) {
    const lines = readFileSync(join(dist, name), 'utf8').trimEnd().split('\n');
    const map = JSON.parse(readFileSync(join(dist, lines.at(-1).replace('//# sourceMappingURL=', '')), 'utf8'));
    const line = lines.findIndex((text) => text.includes(marker));
    const { originalSource, originalLine } = new SourceMap(map).findEntry(line, lines[line].indexOf(marker));
    expect(originalSource).toBe('../js/runtime/instantiate.ts');
    expect(map.sourcesContent[map.sources.indexOf(originalSource)].split('\n')[originalLine]).toContain(marker);
  }
});

describe.skipIf(!chromiumPath)('in Chromium, both entries run a fit', () => {
  const viteConfig = { root: app, configFile: false, logLevel: 'warn' };
  const headers = {
    'Content-Security-Policy': "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:",
  };
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser?.close());

  async function readPageRates(url) {
    const page = await browser.newPage();
    onTestFinished(() => page.close());
    const failure = new Promise((_, reject) => {
      page.on('pageerror', reject);
      page.on('console', (message) => message.type() === 'error' && reject(new Error(message.text())));
    });
    const readOutput = async () => {
      await page.goto(url, { timeout: 0 });
      return JSON.parse(await page.locator('output:not(:empty)').textContent({ timeout: 0 }));
    };
    return Promise.race([readOutput(), failure]);
  }

  function getServerUrl(viteServer) {
    onTestFinished(() => viteServer.close());
    return viteServer.resolvedUrls.local[0];
  }

  async function serveAppDirectory() {
    const config = { root: tmpdir(), appType: 'mpa', build: { outDir: app }, preview: { port: 0, headers } };
    return getServerUrl(await preview({ ...viteConfig, ...config }));
  }

  test("on Vite's dev server", async () => {
    const server = await createServer({ ...viteConfig, server: { port: 0, watch: null } });
    expect(await readPageRates(getServerUrl(await server.listen()))).toEqual(expectedRates);
  });

  test("in Vite's build, from a sub-path and under the documented CSP", async () => {
    const config = { ...viteConfig, base: '/lab/', build: { outDir: 'vite-dist' }, preview: { port: 0, headers } };
    await build(config);
    expect(await readPageRates(getServerUrl(await preview(config)))).toEqual(expectedRates);
  });

  test('on a static page with no bundler, under the documented CSP', async () => {
    expect(await readPageRates(`${await serveAppDirectory()}static.html`)).toEqual(expectedRates);
  });

  describe('with no bundler settings', () => {
    beforeAll(() => installPackages('--ignore-scripts', 'next@16', 'react@19', 'react-dom@19', 'webpack@5'));

    test("in webpack's build, under the documented CSP", async () => {
      expect(await run(process.execPath, ['build-with-webpack.js'])).toBe('');
      expect(await readPageRates(`${await serveAppDirectory()}webpack.html`)).toEqual(expectedRates);
    });

    test.each(['turbopack', 'webpack'])('in Next.js with %s, in a page and in a route handler', async (bundler) => {
      const next = join(app, 'node_modules', 'next', 'dist', 'bin', 'next');
      expect(await run(process.execPath, [next, 'build', `--${bundler}`])).not.toMatch(/warning/i);
      const args = [next, 'start', '--hostname', '127.0.0.1', '--port', '0'];
      const server = spawn(process.execPath, args, { cwd: app, env, stdio: ['ignore', 'pipe', 'inherit'] });
      onTestFinished(() => void server.kill());
      let url;
      for await (const line of createInterface(server.stdout)) {
        url ??= /http:[/\d.:]+/.exec(line)?.[0];
        if (line.includes('Ready')) break;
      }
      expect(await (await fetch(`${url}/rates`)).json()).toEqual(expectedRates);
      expect(await readPageRates(url)).toEqual(expectedRates);
    });
  });
});
