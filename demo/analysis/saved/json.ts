// JSON extended by tagged objects: { $number }, { $array, values }, { $tree } and { $trees }.
// A key of the data that starts with `$` is written with a second one, so that it cannot be taken for a tag.
import type { Tree } from 'cladence';
import { createBlob, splitText } from '../../blob.js';
import { isTree } from '../kinds/schemas.js';

const typedArrays = { Float64Array, Float32Array, Int32Array, Uint32Array, Uint8Array };

/** Converts between trees and the text that stands for them in a file. */
export interface TreeCodec {
  write(trees: readonly Tree[]): Promise<string>;
  read(text: string): Promise<Tree[]>;
}

type Part = string | Promise<Blob>;

function* encodeString(text: string): Generator<string> {
  yield '"';
  for (const chunk of splitText(text)) yield JSON.stringify(chunk).slice(1, -1);
  yield '"';
}

const encodeNumber = (value: number) => (Number.isFinite(value) ? String(value) : `{"$number":"${value}"}`);

/** Trees and results are immutable, so each is encoded once however often the analysis is saved. */
const encodedValues = new WeakMap<object, Blob>();

async function encodeOnce(value: object, encode: () => Promise<Blob>): Promise<Blob> {
  const blob = encodedValues.get(value) ?? (await encode());
  encodedValues.set(value, blob);
  return blob;
}

function* encodeList(items: ArrayLike<unknown>, codec: TreeCodec): Generator<Part> {
  yield '[';
  for (let index = 0; index < items.length; index++) {
    const [separator, item] = [index > 0 ? ',' : '', items[index]];
    if (typeof item === 'number') {
      yield separator + encodeNumber(item);
    } else {
      yield separator;
      yield* encodeValue(item, codec);
    }
  }
  yield ']';
}

function* encodeObject(value: object, codec: TreeCodec): Generator<Part> {
  yield '{';
  const isRun = 'call' in value && 'result' in value;
  const entries = Object.entries(value).filter(([, entry]) => entry !== undefined);
  for (const [index, [key, entry]] of entries.entries()) {
    yield `${index > 0 ? ',' : ''}${JSON.stringify(key.startsWith('$') ? `$${key}` : key)}:`;
    const isResult = isRun && key === 'result' && typeof entry === 'object' && entry?.constructor === Object;
    if (isResult) yield encodeOnce(entry, () => createBlob(encodeObject(entry, codec)));
    else yield* encodeValue(entry, codec);
  }
  yield '}';
}

function* encodeValue(value: unknown, codec: TreeCodec): Generator<Part> {
  if (typeof value === 'string') {
    yield* encodeString(value);
  } else if (typeof value === 'number') {
    yield encodeNumber(value);
  } else if (isTree(value) || (Array.isArray(value) && value.length > 0 && value.every(isTree))) {
    yield isTree(value) ? '{"$tree":' : '{"$trees":';
    yield encodeOnce(value, async () => createBlob(encodeString(await codec.write([value].flat()))));
    yield '}';
  } else if (Array.isArray(value)) {
    yield* encodeList(value, codec);
  } else if (ArrayBuffer.isView(value)) {
    yield `{"$array":"${value.constructor.name}","values":`;
    yield* encodeList(value as Float64Array, codec);
    yield '}';
  } else if (typeof value === 'object' && value !== null) {
    yield* encodeObject(value, codec);
  } else {
    yield JSON.stringify(value ?? null);
  }
}

export const encodeJson = (value: unknown, codec: TreeCodec) =>
  createBlob(encodeValue(value, codec), 'application/json');

type Container = Record<string | number, unknown>;

/** Replaces the tagged objects in a value from `JSON.parse`, which it modifies in place. */
export async function decodeJson(root: unknown, codec: TreeCodec): Promise<unknown> {
  const treeSlots: { owner: Container; key: string | number; text: string; isSingle: boolean }[] = [];
  const decodeEntry = (owner: Container, key: string | number): void => {
    if (typeof owner[key] !== 'object' || owner[key] === null) return;
    let value = owner[key] as Container;
    if (Array.isArray(value)) {
      for (let index = 0; index < value.length; index++) decodeEntry(value, index);
    } else if ('$number' in value) {
      owner[key] = Number(value.$number);
    } else if ('$tree' in value || '$trees' in value) {
      treeSlots.push({ owner, key, text: String(value.$tree ?? value.$trees), isSingle: '$tree' in value });
    } else if ('$array' in value && Object.hasOwn(typedArrays, String(value.$array)) && Array.isArray(value.values)) {
      decodeEntry(value, 'values');
      owner[key] = new typedArrays[value.$array as 'Float64Array'](value.values);
    } else {
      if (Object.keys(value).some((name) => name.startsWith('$$'))) {
        value = Object.fromEntries(Object.entries(value).map(([name, entry]) => [name.replace(/^\$\$/, '$'), entry]));
        owner[key] = value;
      }
      for (const name of Object.keys(value)) decodeEntry(value, name);
    }
  };
  const holder = { root };
  decodeEntry(holder, 'root');
  for (const { owner, key, text, isSingle } of treeSlots) {
    const trees = await codec.read(text);
    owner[key] = isSingle ? trees[0] : trees;
  }
  return holder.root;
}
