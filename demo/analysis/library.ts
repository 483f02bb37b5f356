import * as library from 'cladence';

export type CallName = keyof typeof library;

/** Calls a function of the library by the name that a run or an edit records. */
export function callLibrary<Result>(name: CallName, ...args: unknown[]): Promise<Result> {
  // biome-ignore lint/performance/noDynamicNamespaceImportAccess: the page uses nearly every function
  return (library[name] as (...args: unknown[]) => Promise<Result>)(...args);
}
