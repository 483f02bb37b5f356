// Runs a whole plan for each tree beside the core, which costs one message for many trees.
import { CladenceError, type Failure } from '../../errors.js';
import { getTreeRecord, getTreeRecords } from '../../options/parse.js';
import type { Core } from '../../runtime/core.js';
import type { Plan } from '../../runtime/plan.js';
import { runSync } from '../../runtime/run-sync.js';
import { Tree, type Trees } from '../../tree.js';
import { corrTest } from '../molecular/corrtest.js';
import { branchingTimes, estimateBeta, summarize } from '../shape/shape.js';
import { compareModels } from './compare.js';
import { fit, logLikelihood } from './fit.js';
import { selectTreeOptions } from './tree-options.js';
import { profileBeta, profileFit, profileIntervals } from './tree-profile.js';

const publicCalls = { summarize, branchingTimes, estimateBeta, corrTest, logLikelihood, fit, compareModels };
const calls = { ...publicCalls, profileFit, profileBeta, profileIntervals };

/** The functions that can be run on each tree. */
export type PerTreeCall = keyof typeof publicCalls;

export interface TreeRow<Result = unknown> {
  /** The tree's index in the set, from 0. */
  index: number;
  /** The tree's name in its file. */
  name: string;
  /** The function's result; `null` where it failed on this tree. */
  result: Result | null;
  /** Why it failed, or `null`. */
  error: Failure | null;
}

/** @internal */
export const perTreeCalls = Object.keys(publicCalls);

const jobName = 'forEachTree';

interface PerTreeJob {
  call: keyof typeof calls;
  tasks: { record: Uint8Array; options: unknown }[];
}

function createTreePlan(call: PerTreeJob['call'], tree: Tree, options: unknown): Plan<unknown> {
  return (calls[call] as (tree: Tree, options: unknown) => Plan<unknown>)(tree, options);
}

/** Runs `call` on each task's tree with that task's options. A failure affects only its row. @internal */
export function* runTreeTasks<Result>(
  call: PerTreeJob['call'],
  treeTasks: readonly { tree: Tree; options: unknown }[],
  reportsProgress = true,
): Plan<TreeRow<Result>[]> {
  const tasks = treeTasks.map(({ tree, options }) => ({ record: getTreeRecord(tree), options }));
  const [firstTask] = treeTasks;
  if (!firstTask) return [];
  // A plan validates its options before its first step, and an invalid one is no fault of one tree.
  createTreePlan(call, firstTask.tree, firstTask.options).next();
  const rows = new Array<TreeRow<Result>>(tasks.length);
  yield {
    total: tasks.length,
    largestChunk: tasks.length,
    reportsProgress,
    job: (first, count) => ({ name: jobName, input: { call, tasks: tasks.slice(first, first + count) } }),
    receive(outcomes, first) {
      for (const [offset, outcome] of (outcomes as Pick<TreeRow<Result>, 'result' | 'error'>[]).entries()) {
        const index = first + offset;
        rows[index] = { index, name: treeTasks[index]?.tree.name ?? '', ...outcome };
      }
    },
  };
  return rows;
}

/** Runs `call` on each tree, with that tree's share of `options`. @internal */
export function* runOnEachTree<Result>(
  trees: Trees,
  call: PerTreeJob['call'],
  options: Record<string, unknown>,
): Plan<TreeRow<Result>[]> {
  const treeCount = getTreeRecords(trees).length;
  const tasks = [trees]
    .flat()
    .map((tree, index) => ({ tree, options: selectTreeOptions(options, { index, treeCount }) }));
  return yield* runTreeTasks<Result>(call, tasks);
}

/** Adds the job that `runTreeTasks` posts. @internal */
export function withPerTreeJob(core: Core): Core {
  return (job, onHeartbeat) => {
    if (job.name !== jobName) return core(job, onHeartbeat);
    const { call, tasks } = job.input as PerTreeJob;
    const value = tasks.map(({ record, options }) => {
      try {
        return { result: runSync(core, createTreePlan(call, new Tree(record), options), { onHeartbeat }), error: null };
      } catch (error) {
        if (!(error instanceof CladenceError)) throw error;
        return { result: null, error: { code: error.code, message: error.message } };
      }
    });
    return { value };
  };
}
