import { useEffect } from 'preact/hooks';
import { cancelJob, isJobRunning } from '../analysis/jobs.js';
import { findRequestedRun, getRequestKey, type RunRequest, startRun } from '../analysis/runs.js';
import type { Analysis } from '../analysis/types.js';
import { useIsReport } from './hooks.js';

/**
 * Returns the run for `request`, and starts it if it is missing and `enabled`. It starts once for each request, and so
 * not again after Cancel or a failure. An unreported run is cancelled when its component goes away.
 */
export function useAutomaticRun<Options, Result>(
  analysis: Analysis,
  request: RunRequest<Options, Result>,
  enabled = true,
) {
  const key = getRequestKey(request);
  const run = findRequestedRun(analysis, request);
  const shouldStart = !useIsReport() && enabled;
  useEffect(() => {
    if (!shouldStart || run || isJobRunning(key)) return undefined;
    startRun({ ...request, isAutomatic: true });
    return () => request.reported === false && cancelJob(key);
  }, [key, shouldStart]);
  return { run, isPending: isJobRunning(key), start: () => startRun({ ...request, reported: true }) };
}
