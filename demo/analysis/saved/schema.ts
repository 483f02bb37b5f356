// Version 2 of the saved analysis, as docs/workbench.md describes it. Every file that is valid today must stay valid:
// optional fields and kinds of run may be added, and any other change needs a new version and a migration.
import * as v from 'valibot';
import { runKinds } from '../kinds/index.js';
import { createRecordSchema, index, number, object, text, tree, trees, warnings } from '../kinds/schemas.js';
import { editCalls } from '../types.js';

export const savedFormat = 'cladence-analysis';
export const savedVersion = 2;

export const options = object({});
export const edits = v.array(object({ call: v.picklist(editCalls), options, description: text }));

const sourceFields = { name: text, priorEdits: v.optional(edits) };

const source = v.variant('kind', [
  object({
    ...sourceFields,
    kind: v.literal('file'),
    format: text,
    treesInFile: index,
    options: object({ burnin: number, thin: index }),
    warnings,
  }),
  object({ ...sourceFields, kind: v.literal('simulation'), options }),
]);

const input = v.variant('type', [
  object({ type: v.literal('trees') }),
  object({ type: v.literal('tree'), index }),
  object({ type: v.literal('undatedTree') }),
  object({ type: v.literal('clades'), runId: index, checksum: index }),
  object({ type: v.literal('value'), value: v.unknown() }),
  object({ type: v.literal('fit'), runId: index, key: text, isArgument: v.optional(v.literal(false)) }),
  object({ type: v.literal('posterior'), runId: index, logMarginalLikelihood: number }),
]);

const run = v.variant(
  'kind',
  runKinds.map(({ name, call, resultSchema }) =>
    object({
      id: index,
      kind: v.literal(name),
      call: v.literal(call),
      inputs: v.array(input),
      options,
      result: resultSchema,
      reported: v.boolean(),
    }),
  ),
);

export const savedSchema = object({
  format: v.literal(savedFormat),
  version: v.literal(savedVersion),
  software: v.array(text),
  dataset: v.optional(
    object({
      source,
      originalTrees: trees,
      edits,
      editedTrees: v.optional(trees),
      undatedTree: v.optional(tree),
      pooled: v.boolean(),
      shownIndex: index,
    }),
  ),
  runs: v.array(run),
  drafts: createRecordSchema(createRecordSchema(text)),
});

export const createDamageError = (cause: string) => new Error(`This saved analysis is damaged: ${cause}.`);

/** Throws an error that gives the path of the first invalid value. */
export function assertValid<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
): asserts value is v.InferInput<Schema> {
  const { issues } = v.safeParse(schema, value, { abortEarly: true });
  if (issues) throw createDamageError(`${v.getDotPath(issues[0])} is missing or of the wrong type`);
}
