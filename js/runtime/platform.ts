import * as v from 'valibot';
import { CladenceError, getErrorMessage } from '../errors.js';
import { createIntegerSchema } from '../options/parse.js';
import type { Thread } from './pool.js';

/** The operations that differ between browsers and Node. */
export interface Platform {
  getCoreCount(): number;
  getWasmUrl(): URL;
  compile(url: string | URL): Promise<WebAssembly.Module>;
  spawn(workerUrl: string | URL | undefined, onFailure: (cause: string) => void): Thread;
}

export const workerCountSchema = v.optional(createIntegerSchema(1, 256));

export const getDefaultWorkerCount = (platform: Platform) => Math.min(platform.getCoreCount(), 8);

export async function fetchModule(url: string | URL): Promise<WebAssembly.Module> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`status ${response.status}`);
  // Streaming compiles during the download, but rejects any other content type.
  if (response.headers.get('Content-Type') === 'application/wasm') return WebAssembly.compileStreaming(response);
  return WebAssembly.compile(await response.arrayBuffer());
}

export async function compileModule(
  platform: Platform,
  wasmUrl: string | URL = platform.getWasmUrl(),
): Promise<WebAssembly.Module> {
  try {
    return await platform.compile(wasmUrl);
  } catch (error) {
    const truncatedUrl = String(wasmUrl).slice(0, 200);
    throw new CladenceError(
      'load-failed',
      `Could not load ${truncatedUrl} (${getErrorMessage(error)}). Check the connection and wasmUrl.`,
    );
  }
}
