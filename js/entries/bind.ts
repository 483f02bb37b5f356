import * as table from '../functions/index.js';
import type { Control } from '../options/parse.js';
import type { Plan } from '../runtime/plan.js';
import { type RunControl, trackProgress } from '../runtime/progress.js';

type Table = typeof table;
type PlanResult<Name extends keyof Table> = ReturnType<Table[Name]> extends Plan<infer Result> ? Result : never;

/** The functions of `cladence/sync`. */
export type SyncApi = { [Name in keyof Table]: (...args: Parameters<Table[Name]>) => PlanResult<Name> };

/** The functions of `cladence`. */
export type AsyncApi = { [Name in keyof Table]: (...args: Parameters<Table[Name]>) => Promise<PlanResult<Name>> };

/** Wraps each generator of js/functions in a function of the same name that passes its plan to `runPlan`. */
export function bindTable<Api extends SyncApi | AsyncApi>(
  runPlan: (plan: Plan<unknown>, control: RunControl) => unknown,
): Api {
  const functions = Object.entries(table).map(([name, createPlan]) => {
    const bound = (...args: unknown[]) => {
      // Options come last in every public function, and its plan validates them before it yields.
      const options = (args.at(-1) ?? {}) as Control;
      const tracker = typeof options.onProgress === 'function' ? trackProgress(options.onProgress) : undefined;
      const trackedArgs = tracker ? args.with(-1, { ...options, onProgress: tracker.onProgress }) : args;
      const plan = (createPlan as (...args: unknown[]) => Plan<unknown>)(...trackedArgs);
      return runPlan(plan, { signal: options.signal, ...tracker });
    };
    return [name, Object.defineProperty(bound, 'name', { value: name })];
  });
  return Object.fromEntries(functions);
}
