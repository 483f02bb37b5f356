import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { getErrorMessage } from '../errors.js';
import { fetchModule, type Platform } from './platform.js';

// On the server, Next.js with webpack rewrites `new URL('./file', import.meta.url)` to a public URL that Node cannot open.
// Through a constant it resolves to the installed package, and file tracers and Turbopack still find the files.
const moduleUrl = import.meta.url;
// Bundlers treat the argument of an imported `Worker` as a module request.
const { Worker } = process.getBuiltinModule('node:worker_threads');

export const platform: Platform = {
  getCoreCount: availableParallelism,
  getWasmUrl: () => new URL('./cladence.wasm', moduleUrl),
  async compile(url) {
    if (/^(https?|data):/.test(String(url))) return fetchModule(url);
    return WebAssembly.compile(await readFile(/^file:/.test(String(url)) ? new URL(url) : url));
  },
  spawn(workerUrl, onFailure) {
    // The parent's flags, such as --input-type, would prevent a worker from starting.
    const worker = new Worker(workerUrl ?? new URL('./node-worker.mjs', moduleUrl), { execArgv: [] });
    worker.on('error', (error) => onFailure(getErrorMessage(error)));
    worker.on('exit', (code) => onFailure(`it exited with code ${code}`));
    return {
      endpoint: nodeEndpoint(worker),
      setKeepAlive: (keepAlive) => (keepAlive ? worker.ref() : worker.unref()),
      terminate: () => void worker.terminate(),
    };
  },
};
