import type { Control, Progress } from '../options/parse.js';

/** A job calls its heartbeat about this often while the core is at work. */
export const heartbeatIntervalMs = 400;

/** What a worker posts for a heartbeat. Comlink ignores it. */
export const heartbeatMessage = 'heartbeat';

/** After this many heartbeats, the estimate is half-way to the end of the step. */
const halfWayHeartbeats = 25;

/** The options by which a running plan is aborted and reports progress. */
export interface RunControl extends Control {
  onHeartbeat?: (() => void) | undefined;
}

/** Returns callbacks that pass each report to `onProgress`, and on each heartbeat an estimate between two reports. */
export function trackProgress(onProgress: (progress: Progress) => void): Omit<RunControl, 'signal'> {
  let reported: Progress = { done: 0, total: 1 };
  let shown = 0;
  let failure: { error: unknown } | undefined;
  return {
    onProgress(progress) {
      if (failure) throw failure.error;
      const isNewPhase = progress.total !== reported.total || progress.done < reported.done;
      reported = progress;
      shown = isNewPhase ? progress.done : Math.max(shown, progress.done);
      onProgress({ done: shown, total: progress.total });
    },
    onHeartbeat() {
      const stepEnd = Math.min(Math.floor(reported.done) + 1, reported.total);
      shown += (stepEnd - shown) ** 2 / halfWayHeartbeats;
      try {
        onProgress({ done: shown, total: reported.total });
      } catch (error) {
        // An exception must not pass through the core, so the next report throws it.
        failure ??= { error };
      }
    },
  };
}
