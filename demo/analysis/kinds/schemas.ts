// Building blocks of the schemas of saved results. Objects are loose, so that the library can add fields.
import type { Tree } from 'cladence';
import * as v from 'valibot';

export const object = v.looseObject;
export const text = v.string();
/** Includes NaN and the infinities. */
export const number = v.custom<number>((value) => typeof value === 'number');
export const nullableNumber = v.nullable(number);
export const index = v.pipe(v.number(), v.integer(), v.minValue(0));
export const numbers = v.custom<ArrayLike<number>>(
  (list) => list instanceof Float64Array || (Array.isArray(list) && list.every((value) => typeof value === 'number')),
);
export const interval = v.strictTuple([number, number]);
export const message = object({ code: text, message: text });
export const warnings = v.array(message);

export const isTree = (value: unknown): value is Tree => typeof (value as Tree | null)?.isTip === 'function';
export const tree = v.custom<Tree>(isTree);
export const trees = v.pipe(v.array(tree), v.minLength(1));

export const createRecordSchema = <Value extends v.GenericSchema>(value: Value) => v.record(text, value);

export const createPerTreeSchema = (result: v.GenericSchema) =>
  object({
    rows: v.array(object({ index, name: text, result: v.nullable(result), error: v.nullable(message) })),
    summary: createRecordSchema(object({ median: number, range: interval, count: number })),
  });

export const combinedEstimates = object({
  estimates: createRecordSchema(object({ estimate: number, interval, betweenTreeShare: nullableNumber })),
  treeCount: number,
  warnings,
});
