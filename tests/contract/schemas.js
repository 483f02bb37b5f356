// Reads the input and output types of each core call from both languages, as trees of `{ kind, children }`.
// cpp/bindings/schema.hpp defines the kinds.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { API, TypeFlags } from 'typescript/sync';
import createCore from '../../build/cladence.js';
import { projectRoot } from '../../js/scripts/shell.js';

export async function readCppSchemas() {
  const module = await WebAssembly.compile(readFileSync(join(projectRoot, 'dist', 'cladence.wasm')));
  const core = await createCore({
    instantiateWasm: (imports, onInstantiated) => onInstantiated(new WebAssembly.Instance(module, imports)),
  });
  return core.describeCalls();
}

export function readTypeScriptSchemas() {
  using compiler = new API({ cwd: projectRoot });
  const [{ checker }] = compiler.createSnapshot({ openProjects: [join(projectRoot, 'tsconfig.json')] }).getProjects();

  function describeProperties(type) {
    const properties = checker.getPropertiesOfType(type);
    return Object.fromEntries(properties.map((symbol) => [symbol.name, describeType(checker.getTypeOfSymbol(symbol))]));
  }

  function describeType(type) {
    if (type.flags & TypeFlags.Union) return { kind: 'variant', children: type.getTypes().map(describeType) };
    const isObject = type.flags & (TypeFlags.Object | TypeFlags.Intersection);
    if (!isObject || type.getProperty('BYTES_PER_ELEMENT')) return { kind: 'scalar', children: {} };
    const itemType = type.getProperty('length') && type.getNumberIndexType();
    if (itemType) return { kind: 'array', children: [describeType(itemType)] };
    const fields = describeProperties(type);
    const entryType = Object.keys(fields).length === 0 && type.getStringIndexType();
    return entryType ? { kind: 'map', children: [describeType(entryType)] } : { kind: 'aggregate', children: fields };
  }

  const planModule = checker.getSymbolOfSourceFile(join(projectRoot, 'js', 'runtime', 'plan.ts'));
  const table = checker.getExportsOfModule(planModule).find(({ name }) => name === 'CoreCalls');
  const calls = describeProperties(checker.getDeclaredTypeOfSymbol(checker.getMergedSymbol(table)));
  return Object.fromEntries(Object.entries(calls).map(([name, { children }]) => [name, children]));
}

const flattenVariants = (schemas) =>
  schemas.flatMap((schema) => (schema.kind === 'variant' ? flattenVariants(Object.values(schema.children)) : schema));

/** Returns the `[key, child]` pairs of the schemas of the given `kind`. */
const listChildren = (schemas, kind) =>
  flattenVariants(schemas).flatMap((schema) => (schema.kind === kind ? Object.entries(schema.children) : []));

/** Returns a message for each field under `path` that only one side has. Each side is a list of alternatives. */
export function findMismatches(cppSchemas, typeScriptSchemas, path) {
  if (cppSchemas.length + typeScriptSchemas.length === 0) return [];
  const listItems = (schemas, ...kinds) => kinds.flatMap((kind) => listChildren(schemas, kind).map(([, item]) => item));
  // TypeScript may name the keys of a C++ map.
  const cppEntries = listItems(cppSchemas, 'map');
  const namesMapKeys = cppEntries.length > 0 && listChildren(cppSchemas, 'aggregate').length === 0;
  const typeScriptEntries = listItems(typeScriptSchemas, 'map', ...(namesMapKeys ? ['aggregate'] : []));
  const cppFields = listChildren(cppSchemas, 'aggregate');
  const typeScriptFields = namesMapKeys ? [] : listChildren(typeScriptSchemas, 'aggregate');
  const fieldNames = new Set([...cppFields, ...typeScriptFields].map(([name]) => name));
  return [
    ...findMismatches(listItems(cppSchemas, 'array'), listItems(typeScriptSchemas, 'array'), `${path}[]`),
    ...findMismatches(cppEntries, typeScriptEntries, `${path}.*`),
    ...[...fieldNames].flatMap((fieldName) => {
      const selectField = (fields) => fields.filter(([name]) => name === fieldName).map(([, schema]) => schema);
      const [inCpp, inTypeScript] = [selectField(cppFields), selectField(typeScriptFields)];
      if (inCpp.length > 0 && inTypeScript.length > 0)
        return findMismatches(inCpp, inTypeScript, `${path}.${fieldName}`);
      return `${path}.${fieldName} is only in ${inCpp.length > 0 ? 'C++' : 'TypeScript'}`;
    }),
  ];
}
