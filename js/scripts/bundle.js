import { chmodSync, copyFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { projectRoot, run } from './shell.js';

const distDirectory = join(projectRoot, 'dist');
const getEntryPath = (/** @type {string} */ name) => join(projectRoot, 'js', 'entries', `${name}.ts`);

const loaderPath = join(projectRoot, 'build', 'cladence.js');

/**
 * Emscripten's loader is given a compiled module, so it never uses its own URL. A classic worker has no `import.meta`,
 * and a user's bundler would resolve it to a path on the build machine.
 * @type {import('rolldown').Plugin}
 */
const removeLoaderUrls = {
  name: 'remove-loader-urls',
  load: (id) => (id === loaderPath ? readFileSync(id, 'utf8').replaceAll('import.meta.url', 'undefined') : null),
};

/**
 * @param {'browser' | 'node'} platform
 * @param {Record<string, string>} input
 * @param {'esm' | 'iife'} format
 */
function bundleEntries(platform, input, format, entryFileNames = '[name].js') {
  return build({
    input,
    platform,
    cwd: projectRoot,
    tsconfig: false,
    resolve: {
      alias: {
        '#core': loaderPath,
        '#platform': join(projectRoot, 'js', 'runtime', `platform-${platform}.ts`),
      },
    },
    plugins: [removeLoaderUrls],
    output: {
      dir: distDirectory,
      format,
      minify: true,
      sourcemap: true,
      entryFileNames,
      chunkFileNames: `${platform}-[name].js`,
    },
  });
}

/** Writes dist/: each entry with its libraries inlined, so that a page needs no bundler. */
export async function bundleLibrary() {
  rmSync(distDirectory, { recursive: true, force: true });
  await Promise.all([
    bundleEntries('browser', { browser: getEntryPath('async'), 'browser-sync': getEntryPath('sync') }, 'esm'),
    // A classic worker also starts from a blob, as a page on file:// needs.
    bundleEntries('browser', { worker: getEntryPath('worker') }, 'iife'),
    bundleEntries('node', { node: getEntryPath('async'), 'node-sync': getEntryPath('sync') }, 'esm'),
    // A bundler may copy this file alone, into a directory where .js means CommonJS.
    bundleEntries('node', { 'node-worker': getEntryPath('node-worker') }, 'esm', '[name].mjs'),
    bundleEntries('node', { cli: getEntryPath('cli') }, 'esm'),
  ]);
  chmodSync(join(distDirectory, 'cli.js'), 0o755);
  copyFileSync(join(projectRoot, 'build', 'cladence.wasm'), join(distDirectory, 'cladence.wasm'));
  run(process.execPath, [join('node_modules', 'typescript', 'bin', 'tsc'), '-p', join('js', 'tsconfig.types.json')]);
}
