import { type Endpoint, type Remote, wrap } from 'comlink';
import { CladenceError, getErrorMessage } from '../errors.js';
import type { Outcome } from './core.js';
import type { Job } from './plan.js';
import { heartbeatMessage } from './progress.js';
import type { WorkerApi } from './worker.js';

export interface Thread {
  endpoint: Endpoint;
  /** Sets whether the thread keeps the process running. */
  setKeepAlive(keepAlive: boolean): void;
  terminate(): void;
}

export interface PoolSettings {
  size: number;
  compile(): Promise<WebAssembly.Module>;
  spawn(onFailure: (cause: string) => void): Thread;
}

export type Executor = { execute(job: Job, onHeartbeat?: () => void): Promise<Outcome> };

/** A source of up to `size` concurrent executors. */
export interface Workers {
  readonly size: number;
  use<Result>(signal: AbortSignal | undefined, task: (worker: Executor) => Promise<Result>): Promise<Result>;
}

interface WorkerSlot {
  thread: Thread;
  worker: Remote<WorkerApi>;
  isInitialized: boolean;
  /** That of the last job sent. */
  onHeartbeat?: (() => void) | undefined;
}

/** One call of `use`. It has a `slot` once it leaves the queue. */
interface WorkerRequest {
  slot?: WorkerSlot;
  run(slot: WorkerSlot): void;
  reject(reason: unknown): void;
}

const createWorkerError = (cause: string) =>
  new CladenceError('worker-failed', `A worker stopped: ${cause}. The next call starts a new one.`);

/** Workers that are spawned on demand. One that fails or is aborted is terminated, and replaced when next needed. */
export class Pool implements Workers {
  readonly #settings: PoolSettings;
  readonly #idleSlots: WorkerSlot[] = [];
  readonly #queuedRequests = new Set<WorkerRequest>();
  readonly #activeRequests = new Set<WorkerRequest>();
  #module: Promise<WebAssembly.Module> | undefined;
  #isDraining = false;

  constructor(settings: PoolSettings) {
    this.#settings = settings;
  }

  get size(): number {
    return this.#settings.size;
  }

  /** Gives `task` exclusive use of a worker. If `task` throws, the worker is terminated with its partial state. */
  use<Result>(signal: AbortSignal | undefined, task: (worker: Executor) => Promise<Result>): Promise<Result> {
    let onAbort: () => void;
    return new Promise<Result>((resolve, reject) => {
      signal?.throwIfAborted();
      const request: WorkerRequest = {
        reject,
        run: async (slot) => {
          try {
            if (!slot.isInitialized) await this.#initializeWorker(slot);
            const execute: Executor['execute'] = (job, onHeartbeat) => {
              slot.onHeartbeat = onHeartbeat;
              return slot.worker.execute(job);
            };
            resolve(await task({ execute }));
            this.#releaseWorker(request, slot);
          } catch (error) {
            const reason = error instanceof CladenceError ? error : createWorkerError(getErrorMessage(error));
            this.#abortRequest(request, reason);
          }
        },
      };
      onAbort = () => this.#abortRequest(request, signal?.reason);
      signal?.addEventListener('abort', onAbort);
      this.#queuedRequests.add(request);
      this.#dispatchRequests();
    }).finally(() => signal?.removeEventListener('abort', onAbort));
  }

  /** Lets pending calls finish, and terminates each worker once it is idle. */
  drain(): void {
    this.#isDraining = true;
    for (const slot of this.#idleSlots.splice(0)) slot.thread.terminate();
  }

  shutdown(): void {
    for (const request of [...this.#queuedRequests, ...this.#activeRequests]) {
      this.#abortRequest(request, createWorkerError('shutdown was called'));
    }
    this.drain();
  }

  #dispatchRequests(): void {
    for (const request of this.#queuedRequests) {
      if (this.#activeRequests.size >= this.size) return;
      this.#queuedRequests.delete(request);
      try {
        request.slot = this.#idleSlots.pop() ?? this.#spawnWorker();
      } catch (error) {
        request.reject(createWorkerError(getErrorMessage(error)));
        continue;
      }
      this.#activeRequests.add(request);
      request.slot.thread.setKeepAlive(true);
      request.run(request.slot);
    }
  }

  #spawnWorker(): WorkerSlot {
    const thread = this.#settings.spawn((cause) => {
      const index = this.#idleSlots.indexOf(slot);
      if (index >= 0) this.#idleSlots.splice(index, 1);
      for (const request of [...this.#activeRequests]) {
        if (request.slot === slot) this.#abortRequest(request, createWorkerError(cause));
      }
    });
    const slot: WorkerSlot = { thread, worker: wrap<WorkerApi>(thread.endpoint), isInitialized: false };
    thread.endpoint.addEventListener('message', (event) => {
      if ((event as MessageEvent).data === heartbeatMessage) slot.onHeartbeat?.();
    });
    return slot;
  }

  async #initializeWorker(slot: WorkerSlot): Promise<void> {
    this.#module ??= this.#settings.compile().catch((error) => {
      this.#module = undefined;
      throw error;
    });
    await slot.worker.initialize(await this.#module);
    slot.isInitialized = true;
  }

  #releaseWorker(request: WorkerRequest, slot: WorkerSlot): void {
    if (!this.#activeRequests.delete(request)) return;
    slot.thread.setKeepAlive(false);
    this.#idleSlots.push(slot);
    this.#dispatchRequests();
    // Deferred, so that a running batch keeps its workers between chunks.
    if (this.#isDraining) setTimeout(() => this.drain());
  }

  #abortRequest(request: WorkerRequest, reason: unknown): void {
    this.#queuedRequests.delete(request);
    if (this.#activeRequests.delete(request) && request.slot) {
      request.slot.onHeartbeat = undefined;
      request.slot.thread.terminate();
    }
    request.reject(reason);
    // Deferred, so that no worker is spawned for a request that the same event is about to abort.
    queueMicrotask(() => this.#dispatchRequests());
  }
}
