import { configure } from 'cladence';
import workerSource from 'cladence/worker.js?raw';

export const singleFileUrl: string | undefined = undefined;

/** A page on file:// may start a worker only from a blob. The bundler has already inlined the WebAssembly. */
export function prepareOffline(): void {
  configure({ workerUrl: URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' })) });
}

/** The single file has nothing to cache. */
export function cacheSite(): void {}
