// Builds the library and the workbench. `--serve` then serves it.
await import('./build.js');
const { buildPages, servePages } = await import('./pages.js');
await buildPages();
if (process.argv.includes('--serve')) {
  const { resolvedUrls } = await servePages();
  console.log(`The workbench is at ${resolvedUrls?.local[0]}`);
}
