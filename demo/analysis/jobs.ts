import { type Signal, signal } from '@preact/signals';
import type { Progress } from 'cladence';
import { formatList } from '../format.js';
import { yieldToEventLoop } from '../scheduling.js';

export interface JobControl {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

export interface JobRequest<Result> {
  /** Such as "Bootstrap: Birth-death". */
  label: string;
  /** A job cancels the running job with the same key. Default: `label`. */
  key?: string;
  /** Whether the page started the job without being asked. Its cancellation is not announced. */
  isAutomatic?: boolean | undefined;
  /** Whether the job's inputs still exist. Default: until the analysis is replaced. */
  isValid?(): boolean;
  execute(control: JobControl): Promise<Result>;
  /** The only step that may change state. It is not called after a failure or a cancellation. */
  commit(result: Result): void;
}

export interface Job extends Omit<JobRequest<unknown>, 'execute' | 'commit'> {
  key: string;
  progress: Signal<Progress | undefined>;
  controller: AbortController;
}

export interface JobFailure {
  label: string;
  error: unknown;
}

export const jobs = signal<readonly Job[]>([]);

/** The last failure, until it is dismissed, shown by a form, or its job is retried. */
export const failure = signal<JobFailure>();

/** A message about work that was stopped or removed, until it is dismissed. */
export const notice = signal<string>();

export function reportFailure(label: string, error: unknown): JobFailure {
  const reported = { label, error };
  failure.value = reported;
  return reported;
}

export const isJobRunning = (key: string) => jobs.value.some((job) => job.key === key);

export function cancelJob(key: string): void {
  jobs
    .peek()
    .find((job) => job.key === key)
    ?.controller.abort();
}

/** Cancels the jobs that match `predicate`. Returns a sentence that names those the user started, or `''`. */
export function cancelJobs(predicate: (job: Job) => boolean): string {
  const cancelled = jobs.peek().filter(predicate);
  for (const job of cancelled) job.controller.abort();
  const labels = cancelled.filter(({ isAutomatic }) => !isAutomatic).map(({ label }) => `“${label}”`);
  return labels.length > 0 ? `Stopped ${formatList(labels)}.` : '';
}

/** Runs a job with progress and Cancel. Resolves to its failure, if any, which is also set in `failure`. */
export async function runJob<Result>(request: JobRequest<Result>): Promise<JobFailure | undefined> {
  const { execute, commit, label, key = label, ...flags } = request;
  cancelJob(key);
  const job: Job = { ...flags, label, key, progress: signal(), controller: new AbortController() };
  const abortSignal = job.controller.signal;
  const removeJob = () => {
    jobs.value = jobs.peek().filter((other) => other !== job);
  };
  abortSignal.addEventListener('abort', removeJob);
  jobs.value = [...jobs.peek(), job];
  if (failure.peek()?.label === label) failure.value = undefined;
  try {
    const result = await execute({
      signal: abortSignal,
      onProgress(progress) {
        job.progress.value = progress;
      },
    });
    // Receiving a large result and rendering it must not share one task.
    await yieldToEventLoop();
    removeJob();
    if (!abortSignal.aborted) commit(result);
    return undefined;
  } catch (error) {
    removeJob();
    return abortSignal.aborted ? undefined : reportFailure(label, error);
  }
}
