// A reference case is one call of the public API with its known result:
//   call, options  the function and its options
//   tree           `{ text }`, or `{ file }` in the shared data, with an optional `clade`; null if the call takes none
//   expect         the result or some of its fields, within the absolute `tolerance`
//   atLeast        the log-likelihood that a fit must reach
//   error          the code of the error that the call must throw
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { api, matchError } from './api.js';
import { hasShared, readReferenceCases, readSharedData } from './shared.js';

/** Returns the cases of tests/reference/cases/`name`.json, which need no data file. */
export const readInlineCases = (name) =>
  JSON.parse(readFileSync(new URL(`../reference/cases/${name}.json`, import.meta.url), 'utf8'));

function getDefaultTolerance(call, expected) {
  if (call === 'estimateBeta') return 1e-4;
  return (call === 'waitingTime' ? 0 : 1e-6) + 1e-9 * Math.abs(expected);
}

function expectMatch(actual, expected, getTolerance, path) {
  if (typeof expected === 'number') {
    expect(actual, path).toBeTypeOf('number');
    const error = Math.abs(actual - expected);
    expect(error, `${path} is ${actual}, expected ${expected}`).toBeLessThanOrEqual(getTolerance(expected));
  } else if (typeof expected === 'object' && expected !== null) {
    if (Array.isArray(expected)) expect(actual, path).toHaveLength(expected.length);
    for (const [key, value] of Object.entries(expected))
      expectMatch(actual[key], value, getTolerance, `${path}.${key}`);
  } else {
    expect(actual, path).toBe(expected);
  }
}

function runCase({ call, tree, options, expect: expected }) {
  if (!tree) return api[call](options);
  const { trees } = api.readTrees(tree.text ?? readSharedData(tree.file));
  const [firstTree] = trees;
  if (call === 'readTrees') {
    const firstTips = firstTree.tipLabels.slice(0, expected?.firstTips?.length);
    return { ...api.summarize(firstTree), trees: trees.length, firstTips };
  }
  if (tree.clade) return api[call](api.extractClade(firstTree, tree.clade), options);
  return api[call](trees.length > 1 ? trees : firstTree, options);
}

/**
 * Defines a test for each inline case of `name`, and for each case on a published tree if the shared data is present.
 * `correctCase` replaces a case whose reference value is shown to be wrong.
 */
export function testReferenceCases(name, correctCase = (entry) => entry) {
  describe(`reference: ${name}`, () => {
    if (!hasShared) test.skip('the cases on published trees need the shared data');
    const fileCases = readReferenceCases(name).filter(({ tree }) => tree?.file);
    for (const entry of [...readInlineCases(name), ...fileCases].map(correctCase)) {
      test(entry.name, () => {
        if (entry.error) return expect(() => runCase(entry)).toThrow(matchError(entry.error));
        const result = runCase(entry);
        if ('atLeast' in entry) expect(result.logLikelihood).toBeGreaterThanOrEqual(entry.atLeast);
        const getTolerance = (expected) => entry.tolerance ?? getDefaultTolerance(entry.call, expected);
        if ('expect' in entry) expectMatch(result, entry.expect, getTolerance, 'result');
      });
    }
  });
}
