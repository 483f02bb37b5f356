import type { ComparedFit } from 'cladence';
import { formatList, joinText, removeDuplicates } from '../format.js';
import { formatFitTitle } from './fits.js';
import { getComparisonRows, listArgumentInputs, resolveInput } from './inputs.js';
import { cancelJobs, isJobRunning, notice, runJob } from './jobs.js';
import { getRunKind } from './kinds/index.js';
import type { RunKind } from './kinds/kind.js';
import { callLibrary } from './library.js';
import { currentAnalysis, pushUndoEntry, updateAnalysis } from './store.js';
import type { Analysis, Run, RunInput } from './types.js';

/** What identifies a run: a new run replaces the one with the same kind, inputs and subject. */
export type RunIdentity = Pick<Run, 'kind' | 'inputs' | 'options'>;

export const getRunKey = ({ kind, inputs, options }: RunIdentity) =>
  JSON.stringify([kind, inputs, getRunKind(kind).getSubject?.(options)]);

/** Returns the runs of `kind`, oldest first. */
export function listRuns<Options, Result>({ runs }: Analysis, kind: RunKind<Options, Result>): Run<Options, Result>[] {
  return runs.filter((run) => run.kind === kind.name) as Run<Options, Result>[];
}

/** Returns the latest run of `kind` that has every one of `inputs`. */
export function findRun<Options, Result>(analysis: Analysis, kind: RunKind<Options, Result>, ...inputs: RunInput[]) {
  const required = inputs.map((input) => JSON.stringify(input));
  return listRuns(analysis, kind).findLast((run) =>
    required.every((text) => run.inputs.some((input) => JSON.stringify(input) === text)),
  );
}

/** Such as "Bootstrap: Birth-death". */
export function formatRunTitle(analysis: Analysis, { kind, inputs, options }: RunIdentity): string {
  const { title, getSubject } = getRunKind(kind);
  const subjects = inputs.flatMap((input) => {
    if (input.type === 'tree') return analysis.dataset?.trees.length === 1 ? [] : `tree ${input.index + 1}`;
    const fit = input.type === 'fit' && (resolveInput(analysis, input) as ComparedFit | undefined);
    return fit ? formatFitTitle(fit, getComparisonRows(analysis, input.runId)) : [];
  });
  return joinText([title, getSubject?.(options) ?? subjects.toReversed().join(' against ')], ': ');
}

const hasInputs = (analysis: Analysis, { inputs }: RunIdentity) =>
  inputs.every((input) => resolveInput(analysis, input) !== undefined);

/** Adds `run`, or replaces the run with its id. Runs and jobs that have lost an input are removed, with a notice. */
export function storeRun(run: Run): void {
  const previous = currentAnalysis.peek();
  const replaced = previous.runs.find(({ id }) => id === run.id);
  const staleKinds = replaced && !hasSameFits(replaced.options, run.options) ? getRunKind(run.kind).supersedes : [];
  const candidates = replaced
    ? previous.runs.map((other) => (other === replaced ? run : other))
    : [...previous.runs, run];
  const isKept = (other: Run) =>
    hasInputs({ ...previous, runs: candidates }, other) && !staleKinds?.includes(other.kind);
  const removed = candidates.filter((other) => other.reported && !isKept(other));
  updateAnalysis({
    runs: candidates.filter(isKept),
    software: removeDuplicates([...previous.software, cladenceVersion]),
  });
  const stopped = cancelJobs((job) => job.isValid?.() === false);
  const titles = removed.map((other) => `“${formatRunTitle(previous, other)}”`);
  const message = joinText([stopped, titles.length > 0 && `Removed ${formatList(titles)}; Undo restores it.`]);
  if (message) notice.value = `The fits changed. ${message}`;
}

/** Whether two option objects differ in `criterion` at most. */
const hasSameFits = (first: object, second: object) =>
  JSON.stringify({ ...first, criterion: null }) === JSON.stringify({ ...second, criterion: null });

export interface RunRequest<Options, Result> {
  kind: RunKind<Options, Result>;
  inputs: RunInput[];
  options: Options;
  /** Default: `true`. */
  reported?: boolean;
  isAutomatic?: boolean;
  /** Options that are passed to the call and not stored, such as `onRows`. */
  callbacks?: object;
}

const getIdentity = <Options, Result>({ kind, inputs, options }: RunRequest<Options, Result>): RunIdentity => ({
  kind: kind.name,
  inputs,
  options: options as object,
});

export const getRequestKey = <Options, Result>(request: RunRequest<Options, Result>) => getRunKey(getIdentity(request));

/** Returns the run that `request` would replace. */
export function findRequestedRun<Options, Result>(analysis: Analysis, request: RunRequest<Options, Result>) {
  const key = getRequestKey(request);
  return listRuns(analysis, request.kind).find((run) => getRunKey(run as Run) === key);
}

/** Whether a job for `kind` and `inputs` is running. For a kind with no `getSubject`. */
export const isRunPending = ({ name }: { name: string }, inputs: RunInput[]) =>
  isJobRunning(getRunKey({ kind: name, inputs, options: {} }));

/** Calls the library in a job, and stores the result as a run. */
export function startRun<Options, Result>(request: RunRequest<Options, Result>) {
  const { kind, inputs, options, reported = true, isAutomatic, callbacks } = request;
  const analysis = currentAnalysis.peek();
  const identity = getIdentity(request);
  const label = formatRunTitle(analysis, identity);
  const args = listArgumentInputs(inputs).map((input) => resolveInput(analysis, input));
  const isIndependent = inputs.every(({ type }) => type === 'value');
  return runJob({
    label,
    key: getRunKey(identity),
    isAutomatic,
    isValid() {
      const current = currentAnalysis.peek();
      const [before, after] = [analysis.dataset, current.dataset];
      return (
        isIndependent ||
        (before?.trees === after?.trees && before?.pooled === after?.pooled && hasInputs(current, identity))
      );
    },
    execute: (control) => callLibrary<Result>(kind.call, ...args, { ...options, ...callbacks, ...control }),
    commit(result) {
      const current = currentAnalysis.peek();
      const replaced = findRequestedRun(current, request);
      if (replaced) pushUndoEntry(`repeated “${label}”`);
      const id = replaced?.id ?? Math.max(0, ...current.runs.map((run) => run.id)) + 1;
      storeRun({ id, ...identity, call: kind.call, result: kind.trimResult?.(result) ?? result, reported });
    },
  });
}

export function setReported(runId: number, reported: boolean): void {
  updateAnalysis({ runs: currentAnalysis.peek().runs.map((run) => (run.id === runId ? { ...run, reported } : run)) });
}
