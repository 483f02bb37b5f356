import * as v from 'valibot';
import { CladenceError } from '../../errors.js';
import { type Control, createOptionsSchema, getTreeRecords, parseOptions } from '../../options/parse.js';
import { type CoreInput, callCoreInChunks, type Job, type Plan } from '../../runtime/plan.js';
import type { Trees } from '../../tree.js';

export interface WriteOptions extends Control {
  /** Only NEXUS keeps the trees' names. @default 'newick' */
  format?: 'newick' | 'nexus' | undefined;
  /** Write the nodes' comments. Without them Newick has no comment at all, as most programs need. @default true */
  annotations?: boolean | undefined;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    writeNewick: CoreCall<{ trees: Uint8Array[]; annotations: boolean }, Uint8Array>;
    listTaxa: CoreCall<Uint8Array[], { labels: Uint8Array; isUniform: boolean }>;
    writeNexus: CoreCall<
      {
        trees: Uint8Array[];
        annotations: boolean;
        taxa: Uint8Array;
        translates: boolean;
        firstTreeIndex: number;
        treeCount: number;
      },
      Uint8Array
    >;
  }
}

const writeOptionsSchema = createOptionsSchema({
  format: v.optional(v.picklist(['newick', 'nexus']), 'newick'),
  annotations: v.optional(v.boolean(), true),
});

// A string of V8, the strictest engine, holds a little under 2^29 characters.
const maxOutputSize = 500e6;
const largestChunk = 2000;

/** The taxa of a NEXUS file. It has a TRANSLATE table only if all trees have all of them, which ape assumes. */
function* listTaxa(records: Uint8Array[]): Plan<{ taxa: Uint8Array; translates: boolean }> {
  const getInput = (first: number, count: number) => records.slice(first, first + count);
  const parts = yield* callCoreInChunks('listTaxa', records.length, getInput, { largestChunk, reportsProgress: false });
  const [firstPart] = parts;
  // Merging the labels of one large tree would block the calling thread, and change nothing.
  if (firstPart && records.length === 1) return { taxa: firstPart.labels, translates: firstPart.isUniform };
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const labels = [...new Set(parts.flatMap((part) => decoder.decode(part.labels).match(/[^\n]*\n/g) ?? []))].join('');
  const taxa = new TextEncoder().encode(labels);
  return {
    taxa,
    translates: parts.every((part) => part.isUniform && part.labels.length === taxa.length),
  };
}

/** Text that reads back to the same lengths, labels and annotations. */
export function* writeTrees(trees: Trees, options?: WriteOptions): Plan<string> {
  const { format, annotations } = parseOptions(writeOptionsSchema, options);
  const records = getTreeRecords(trees);
  const layout = format === 'nexus' ? { ...(yield* listTaxa(records)), treeCount: records.length } : undefined;
  const createJob = (first: number, count: number): Job => {
    const input: CoreInput<'writeNewick'> = { trees: records.slice(first, first + count), annotations };
    if (!layout) return { name: 'writeNewick', input };
    return {
      name: 'writeNexus',
      input: { ...input, ...layout, firstTreeIndex: first } satisfies CoreInput<'writeNexus'>,
    };
  };
  const decoder = new TextDecoder();
  const parts: string[] = [];
  let size = 0;
  yield {
    total: records.length,
    largestChunk,
    reportsProgress: true,
    job: createJob,
    receive(result, first) {
      size += (result as Uint8Array).length;
      if (size > maxOutputSize) {
        throw new CladenceError('limit', 'At most 500 MB of text can be written at once. Write fewer trees in a call.');
      }
      parts[first] = decoder.decode(result as Uint8Array);
    },
  };
  // Concatenation, unlike join, does not copy.
  return parts.reduce((text, part) => text + part);
}
