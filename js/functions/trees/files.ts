import * as v from 'valibot';
import type { Warning } from '../../errors.js';
import {
  type Control,
  createIntegerSchema,
  createNumberSchema,
  createOptionError,
  createOptionsSchema,
  parseOptions,
} from '../../options/parse.js';
import { type TreeText, toBytes } from '../../options/text.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import { Tree } from '../../tree.js';

export interface ReadOptions extends Control {
  /** Trees to leave out at the start: a count or, below 1, a fraction of the file's trees. @default 0 */
  burnin?: number | undefined;
  /** Keeps the first tree after the burn-in and every `thin`-th after it. @default 1 */
  thin?: number | undefined;
}

export interface TreeFile {
  trees: Tree[];
  /** NHX is Newick with annotations. */
  format: 'newick' | 'nexus' | 'revbayes';
  warnings: Warning[];
  /** The number of whole trees before burn-in and thinning. */
  treesInFile: number;
}

/** @internal */
export interface CoreReadOptions {
  burnin: number;
  thin: number;
  treesInFile?: number;
  countOnly?: boolean;
}

/** @internal */
type CoreTreeFile = Omit<TreeFile, 'trees'> & { trees: Uint8Array[]; limitFraction: number; simulated: boolean };

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    readTrees: CoreCall<{ text: Uint8Array; options: CoreReadOptions }, CoreTreeFile>;
    readChunk: CoreCall<
      { text: Uint8Array; options: CoreReadOptions; isFirst: boolean; isLast: boolean },
      CoreTreeFile
    >;
  }
}

/** @internal */
export const readOptionsSchema = createOptionsSchema({
  burnin: v.optional(
    createNumberSchema(
      'a whole number of trees, or a fraction from 0 to below 1',
      (value) => value >= 0 && (value < 1 || Number.isSafeInteger(value)),
    ),
    0,
  ),
  thin: v.optional(createIntegerSchema(1), 1),
});

/** Reads Newick, NHX, NEXUS or a RevBayes trace, and detects the format from the content. */
export function* readTrees(source: TreeText, options?: ReadOptions): Plan<TreeFile> {
  const readerOptions = parseOptions(readOptionsSchema, options);
  const text = toBytes(source);
  if (!text) {
    throw createOptionError(
      "readTrees takes a file's text or bytes. That of 'cladence', unlike 'cladence/sync', also takes a Blob or a stream.",
    );
  }
  const file = yield* callCore('readTrees', { text, options: readerOptions });
  const trees = file.trees.map((record) => new Tree(record));
  if (file.simulated) for (const tree of trees) tree.markSimulated();
  return { trees, format: file.format, warnings: file.warnings, treesInFile: file.treesInFile };
}
