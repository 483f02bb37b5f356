// Reads the trees or ages of a command, and applies the edits that its flags request.
import type { Data, ReadOptions, Tree } from '../entries/shared.js';
import { readInChunks } from '../functions/trees/read-async.js';
import { parseNames } from '../options/outgroup.js';
import { createOptionError } from '../options/parse.js';
import { defaultToStandardInput, formatFileName, openSource, parseFile, readNames, withLocation } from './files.js';
import {
  createBooleanFlag,
  createListFlag,
  createNumberFlag,
  createTextFlag,
  type Flags,
  type FlagValues,
  requireAtMostOne,
  requireWith,
} from './flags.js';
import { api, mainThread } from './library.js';
import { createProgressOptions, writeDiagnostic } from './terminal.js';

export interface TreeSet {
  trees: Tree[];
  /** For each tree: its file, and its number, from 1, among the trees kept from that file. */
  locations: { file: string; tree: number }[];
}

const createTipsFlag = (help: string) => createListFlag('TIP', parseNames, help);
const tipsFileFlag = createTextFlag('FILE', 'The same, from a list of names');

export const treeFlags: Flags = {
  burnin: createNumberFlag('N', 'Trees to skip at the start of each file, or a fraction below 1'),
  thin: createNumberFlag('N', 'Keep every Nth tree'),
  outgroup: { ...createTipsFlag('Root on these tips, and drop them'), libraryNames: ['reroot', 'dropOutgroup'] },
  outgroupFile: createTextFlag('FILE', 'The same, from a list of names or a MEGA groups file'),
  keepOutgroup: createBooleanFlag('Root on the outgroup, and keep it'),
  midpoint: createBooleanFlag('Root at the midpoint'),
  clade: { ...createTextFlag('LABEL', 'Keep the clade with this label'), libraryNames: ['label'] },
  cladeTips: createTipsFlag('Keep the smallest clade that holds these tips'),
  cladeTipsFile: tipsFileFlag,
  drop: { ...createTipsFlag('Drop these tips'), libraryNames: ['dropTips'] },
  dropFile: tipsFileFlag,
  dropExtinct: { ...createBooleanFlag('Drop the tips that end before the present'), libraryNames: ['dropExtinctTips'] },
  makeUltrametric: createBooleanFlag('Correct rounding, so that all tips are at the present'),
  tolerance: createNumberFlag('SHARE', 'The largest error that it corrects, as a share of the height (default 0.05)'),
  rescale: { ...createNumberFlag('FACTOR', 'Multiply every branch length'), libraryNames: ['factor'] },
  height: createNumberFlag('AGE', 'Rescale to this crown age'),
};

export const dataFlags: Flags = {
  ...treeFlags,
  branchingTimes: createBooleanFlag('Each file lists the ages of splits, instead of trees'),
};

/** Returns the names of the flag `key`, or of the file that the flag `${key}File` names. */
async function readTipList(values: FlagValues, key: string): Promise<string[] | undefined> {
  requireAtMostOne(values, key, `${key}File`);
  const file = values[`${key}File`] as string | undefined;
  return file === undefined ? (values[key] as string[] | undefined) : readNames(file);
}

async function readOutgroup(values: FlagValues): Promise<string[] | undefined> {
  requireAtMostOne(values, 'outgroup', 'outgroupFile', 'midpoint');
  const outgroup = await readTipList(values, 'outgroup');
  if (!outgroup) requireWith(values, 'keepOutgroup', 'outgroup');
  return outgroup;
}

/** Whether `trees` look like a posterior sample: there are several, and each shares most of its tips with the first. */
export function isTreeSample(trees: Tree[]): boolean {
  const firstLabels = new Set(trees[0]?.tipLabels);
  const sharesMostTips = ({ tipLabels }: Tree) =>
    2 * tipLabels.filter((label) => firstLabels.has(label)).length > Math.max(tipLabels.length, firstLabels.size);
  return trees.length > 1 && trees.every(sharesMostTips);
}

async function readTreeFiles(files: string[], values: FlagValues): Promise<TreeSet> {
  const options = { burnin: values.burnin, thin: values.thin } as ReadOptions;
  const set: TreeSet = { trees: [], locations: [] };
  for (const file of defaultToStandardInput(files)) {
    const name = formatFileName(file);
    const { trees, warnings, treesInFile } = await withLocation(name, async () =>
      readInChunks(mainThread, await openSource(file), { ...options, ...createProgressOptions('Reading') }),
    );
    for (const { message } of warnings) writeDiagnostic(`warning: ${name}: ${message}`);
    // Other programs take a burn-in of 10 as 10%.
    if (trees.length < treesInFile) writeDiagnostic(`${name}: kept ${trees.length} of ${treesInFile} trees`);
    for (const [index, tree] of trees.entries()) {
      set.trees.push(tree);
      set.locations.push({ file, tree: index + 1 });
    }
  }
  return set;
}

async function editEachTree(set: TreeSet, edit: (tree: Tree) => Promise<Tree>): Promise<void> {
  for (const [index, { file, tree }] of set.locations.entries()) {
    const location = `${formatFileName(file)}, tree ${tree}`;
    set.trees[index] = await withLocation(location, () => edit(set.trees[index] as Tree));
  }
}

/** Keeps the same tips in every tree of a sample, and each tree's own clade otherwise. */
async function keepClade(set: TreeSet, clade: { label: string } | { tips: string[] }): Promise<void> {
  if (!isTreeSample(set.trees)) return editEachTree(set, (tree) => api.extractClade(tree, clade));
  const { trees, tips, cladeShare } = await api.selectClade(set.trees, clade);
  set.trees = trees;
  const percentage = Number((100 * cladeShare).toPrecision(3));
  writeDiagnostic(`kept the same ${tips.length} tips in every tree; they are a clade in ${percentage}% of the trees`);
}

const cladeKeys = ['clade', 'cladeTips', 'cladeTipsFile'];

export async function readTreeSet(files: string[], values: FlagValues): Promise<TreeSet> {
  requireAtMostOne(values, ...cladeKeys);
  requireAtMostOne(values, 'rescale', 'height');
  requireWith(values, 'tolerance', 'makeUltrametric');
  const outgroup = await readOutgroup(values);
  const cladeTips = await readTipList(values, 'cladeTips');
  const droppedTips = await readTipList(values, 'drop');
  const { tolerance, rescale: factor, height } = values as Record<string, number | undefined>;
  const set = await readTreeFiles(files, values);

  if (values.midpoint) await editEachTree(set, (tree) => api.reroot(tree, { midpoint: true }));
  if (outgroup)
    await editEachTree(set, (tree) => (values.keepOutgroup ? api.reroot : api.dropOutgroup)(tree, { outgroup }));
  if (cladeTips) await keepClade(set, { tips: cladeTips });
  if ('clade' in values) await keepClade(set, { label: values.clade as string });
  if (droppedTips) await editEachTree(set, (tree) => api.dropTips(tree, { tips: droppedTips }));
  if (values.dropExtinct) await editEachTree(set, (tree) => api.dropExtinctTips(tree));
  if (values.makeUltrametric) await editEachTree(set, (tree) => api.makeUltrametric(tree, { tolerance }));
  if ((factor ?? height) !== undefined)
    await editEachTree(set, (tree) => api.rescale(tree, { factor, height } as never));
  return set;
}

/** For a function with its own option `outgroup`, which gets the outgroup unless another edit depends on the root. */
export async function readTreeSetWithOutgroup(files: string[], values: FlagValues) {
  const rootDependentKeys = [...cladeKeys, 'keepOutgroup', 'dropExtinct', 'makeUltrametric', 'height'];
  if (rootDependentKeys.some((key) => key in values))
    return { set: await readTreeSet(files, values), outgroup: undefined };
  const { outgroup: _names, outgroupFile: _file, ...otherValues } = values;
  const outgroup = await readOutgroup(values);
  return { set: await readTreeSet(files, otherValues), outgroup };
}

export function requireOneTree({ trees }: TreeSet): Tree {
  if (trees.length === 1) return trees[0] as Tree;
  throw createOptionError(
    `This command takes one tree, and the input has ${trees.length}. Give a summary tree, or select one with --burnin and --thin.`,
  );
}

/** Reads trees or, with `--branching-times`, one list of ages from each file. */
export async function readData(files: string[], values: FlagValues): Promise<Data> {
  if (!values.branchingTimes) return (await readTreeSet(files, values)).trees;
  for (const key of Object.keys(treeFlags)) requireAtMostOne(values, 'branchingTimes', key);
  const lists = defaultToStandardInput(files).map((file) => parseFile(file, (bytes) => api.readBranchingTimes(bytes)));
  return { branchingTimes: (await Promise.all(lists)).map(({ branchingTimes }) => branchingTimes) };
}

export const listTrees = (data: Data): Tree[] => ('branchingTimes' in data ? [] : [data].flat());

/** Reports that an analysis has pooled `data`, if that is several trees. */
export function reportPooling(data: Data): void {
  const { length } = 'branchingTimes' in data ? data.branchingTimes : listTrees(data);
  if (length > 1) writeDiagnostic(`the ${length} trees were pooled, as independent histories`);
}
