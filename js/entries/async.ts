import { readWholeSource, type TreeSource } from '../functions/trees/chunks.js';
import type { ReadOptions, TreeFile } from '../functions/trees/files.js';
import { readInChunks } from '../functions/trees/read-async.js';
import type { BranchingTimesFile, Table } from '../functions/trees/types.js';
import type { Control } from '../options/parse.js';
import { api, getPool } from './pool.js';

export * from '../generated/async-functions.js';
export { type Configuration, configure, shutdown } from './pool.js';
export * from './shared.js';
export type { TreeSource };

/** Reads Newick, NHX, NEXUS or a RevBayes trace, gzipped or not. Progress counts bytes. */
export function readTrees(source: TreeSource, options?: ReadOptions): Promise<TreeFile> {
  return readInChunks(getPool(), source, options);
}

/** Reads a CSV or TSV table, gzipped or not. */
export async function readTable(source: TreeSource, options?: Control): Promise<Table> {
  return api.readTable(await readWholeSource(source), options);
}

/** Reads a list of the ages of splits, gzipped or not, with or without R's node numbers. */
export async function readBranchingTimes(source: TreeSource, options?: Control): Promise<BranchingTimesFile> {
  return api.readBranchingTimes(await readWholeSource(source), options);
}
