// A C++ field name is a JavaScript key, and an absent key keeps the field's default, so a misspelt name would be silent.
import { expect, test } from 'vitest';
import { findMismatches, readCppSchemas, readTypeScriptSchemas } from './schemas.js';

const cppCalls = await readCppSchemas();
const typeScriptCalls = readTypeScriptSchemas();

test('`CoreCalls` has exactly the calls that the core exposes', () => {
  // js/functions/fitting/per-tree.ts implements this one.
  const names = Object.keys(typeScriptCalls).filter((name) => name !== 'forEachTree');
  expect(names.sort()).toEqual(Object.keys(cppCalls).sort());
});

test.for(Object.keys(typeScriptCalls).filter((name) => name in cppCalls))('the fields of %s match', (name) => {
  const mismatches = ['input', 'output'].flatMap((side) =>
    findMismatches([cppCalls[name][side]], [typeScriptCalls[name][side]], side),
  );
  expect(mismatches).toEqual([]);
});

test('a misspelt field is found inside arrays, maps and variants', () => {
  const createSchema = (kind, children = {}) => ({ kind, children });
  const nest = (fieldName) =>
    ['variant', 'map', 'array'].reduce(
      (child, kind) => createSchema(kind, { 0: child }),
      createSchema('aggregate', { [fieldName]: createSchema('scalar') }),
    );
  expect(findMismatches([nest('seed')], [nest('seed')], 'input')).toEqual([]);
  expect(findMismatches([nest('seed')], [nest('sede')], 'input')).toEqual([
    'input[].*.seed is only in C++',
    'input[].*.sede is only in TypeScript',
  ]);
});
