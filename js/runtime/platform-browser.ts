import { fetchModule, type Platform } from './platform.js';

function startBundledWorker(): Worker {
  // worker.js has no imports, so a bundler needs only to copy it, as it does for this exact expression. It may replace
  // the expression by a relative URL, and a bare import.meta.url by a file: URL.
  const scriptUrl = new URL(String(new URL('./worker.js', import.meta.url)), location.href);
  if (scriptUrl.origin === location.origin) return new Worker(scriptUrl);
  // A worker cannot start from another origin, such as a CDN, but it can import from one.
  const loaderSource = `importScripts(${JSON.stringify(scriptUrl)})`;
  const loaderUrl = URL.createObjectURL(new Blob([loaderSource], { type: 'text/javascript' }));
  const worker = new Worker(loaderUrl);
  URL.revokeObjectURL(loaderUrl);
  return worker;
}

export const platform: Platform = {
  getCoreCount: () => navigator.hardwareConcurrency,
  getWasmUrl: () => new URL('./cladence.wasm', import.meta.url),
  compile: fetchModule,
  spawn(workerUrl, onFailure) {
    const worker = workerUrl ? new Worker(workerUrl) : startBundledWorker();
    worker.addEventListener('error', (event) => onFailure(event.message || 'its script did not load'));
    worker.addEventListener('messageerror', () => onFailure('its result could not be deserialized'));
    return { endpoint: worker, setKeepAlive() {}, terminate: () => worker.terminate() };
  },
};
