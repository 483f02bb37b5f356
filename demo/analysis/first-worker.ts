import { readTrees } from 'cladence';

let request: Promise<unknown> | undefined;

/** Starts a worker, so that it is ready when a file is opened. It never rejects: the next call reports the failure. */
export function startFirstWorker(): Promise<unknown> {
  request ??= readTrees('(A,B);').catch(() => {});
  return request;
}
