import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build as bundle } from 'rolldown';
import { build, preview } from 'vite';
import { projectRoot } from './shell.js';

const demoDirectory = join(projectRoot, 'demo');
const siteDirectory = join(projectRoot, 'site');
const { version } = JSON.parse(readFileSync(join(projectRoot, 'package.json'), 'utf8'));

const hashSha256 = (/** @type {string} */ text) => createHash('sha256').update(text).digest('base64');

/**
 * @param {'site' | 'single-file'} kind
 * @param {import('vite').BuildEnvironmentOptions} options
 * @returns {import('vite').InlineConfig}
 */
const createViteConfig = (kind, options) => ({
  configFile: false,
  root: demoDirectory,
  base: './',
  logLevel: 'warn',
  define: { cladenceVersion: JSON.stringify(version) },
  resolve: { alias: { '#offline': join(demoDirectory, 'offline', `${kind}.ts`) } },
  build: { outDir: siteDirectory, modulePreload: false, chunkSizeWarningLimit: Infinity, ...options },
});

async function buildSingleFile() {
  const options = {
    write: false,
    assetsInlineLimit: () => true,
    rolldownOptions: { output: { codeSplitting: false } },
  };
  const { output } = /** @type {import('rolldown').RolldownOutput} */ (
    await build(createViteConfig('single-file', options))
  );
  const readOutput = (/** @type {RegExp} */ pattern) => {
    const file = output.find(({ fileName }) => pattern.test(fileName));
    return String(file?.type === 'chunk' ? file.code : file?.source);
  };
  const script = readOutput(/index-.*\.js$/).replace(/<(?=\/script|!--)/gi, '\\x3C');
  const style = readOutput(/\.css$/);
  const page = readOutput(/\.html$/)
    .replace(/<link rel="preload"[^>]*>/, '')
    .replace("script-src 'self'", `script-src 'sha256-${hashSha256(script)}'`)
    .replace("style-src 'self'", `style-src 'sha256-${hashSha256(style)}'`)
    .replace("worker-src 'self'; connect-src 'self'", 'worker-src blob:; connect-src data:')
    .replace(/<link rel="stylesheet"[^>]*>/, () => `<style>${style}</style>`)
    .replace(/<script type="module"[^>]*><\/script>/, () => `<script type="module">${script}</script>`);
  writeFileSync(join(siteDirectory, 'cladence.html'), page);
}

/** Writes the service worker that caches the built site in `directory`. @param {string} directory */
export function buildServiceWorker(directory) {
  const files = ['./', 'cladence.html', ...readdirSync(join(directory, 'assets')).map((file) => `assets/${file}`)];
  const hash = hashSha256(files.join() + readFileSync(join(directory, 'index.html'), 'utf8'));
  return bundle({
    input: join(demoDirectory, 'offline', 'service-worker.ts'),
    transform: { define: { release: JSON.stringify({ hash, files }) } },
    output: { file: join(directory, 'service-worker.js'), format: 'iife', minify: true },
  });
}

/** Writes site/ from demo/ and the built library. */
export async function buildPages() {
  await build(createViteConfig('site', { emptyOutDir: true }));
  await buildSingleFile();
  await buildServiceWorker(siteDirectory);
}

/**
 * Serves a built site on localhost.
 * @param {{ base?: string, port?: number, directory?: string }} [options]
 */
export function servePages({ base = '/', port = 4173, directory = siteDirectory } = {}) {
  return preview({ ...createViteConfig('site', { outDir: directory }), base, appType: 'mpa', preview: { port } });
}
