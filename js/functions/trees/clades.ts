import * as v from 'valibot';
import { CladenceError, type Warning } from '../../errors.js';
import {
  type Control,
  createIntegerSchema,
  createOptionsSchema,
  getTreeRecord,
  getTreeRecords,
  parseOptions,
  positive,
} from '../../options/parse.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import { Tree, type Trees } from '../../tree.js';
import { cladeEntries, requireOneOf } from './edits.js';
import { createTipMatcher, createUnmatchedWarning, suggestTips } from './tip-names.js';

/** A clade by its label in the first tree, or by tips. */
export type SelectCladeOptions = Control & ({ label: string } | { tips: string | readonly string[] });

export interface CladeSelection {
  /** Each tree, pruned to `tips`. */
  trees: Tree[];
  tips: string[];
  /** The fraction of the trees, by weight, in which `tips` are a clade. */
  cladeShare: number;
}

/** Cut at an age, by a map from tip labels to groups, or by the first word of each label. `minTips` is 2 by default. */
export type SplitCladesOptions = Control & { minTips?: number | undefined } & (
    | { age: number }
    | { groups: Readonly<Record<string, string | null>> }
    | { genus: true }
  );

export interface Clade {
  /** The group or genus. At an age: the node's label if it is a unique name, or else `clade_1`, `clade_2` and so on. */
  name: string;
  tree: Tree;
  /** `null` unless the tree is ultrametric. */
  crownAge: number | null;
  /** Also `null` for the whole tree, unless its root has a branch. */
  stemAge: number | null;
}

export interface SkippedClade {
  name: string;
  tipCount: number;
  code: 'too-few-tips' | 'not-monophyletic';
  reason: string;
}

export interface CladeSplit {
  /** In the order of their tips in the tree. */
  clades: Clade[];
  skipped: SkippedClade[];
  warnings: Warning[];
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    selectClade: CoreCall<
      { trees: Uint8Array[]; tips?: readonly string[] | undefined; label?: string | undefined },
      Omit<CladeSelection, 'trees'> & { trees: Uint8Array[] }
    >;
    splitClades: CoreCall<
      { tree: Uint8Array; age?: number | undefined; groupNames: string[]; tipGroups: number[]; minTips: number },
      { clades: (Omit<Clade, 'tree'> & { tree: Uint8Array })[]; skipped: SkippedClade[] }
    >;
  }
}

const selectSchema = createOptionsSchema(cladeEntries);

/**
 * One clade across a sample, with the same tips in every tree. Three or more `tips` that are a clade in any tree are
 * taken as they are; other `tips` stand for the most frequent clade of their common ancestor.
 */
export function* selectClade(trees: Trees, options: SelectCladeOptions): Plan<CladeSelection> {
  const clade = requireOneOf(parseOptions(selectSchema, options), 'label', 'tips');
  const selection = yield* callCore('selectClade', { trees: getTreeRecords(trees), ...clade });
  return { ...selection, trees: selection.trees.map((record) => new Tree(record)) };
}

type Groups = Readonly<Record<string, string | null>>;

const isGroups = (value: unknown) =>
  typeof value === 'object' &&
  value !== null &&
  !(Symbol.iterator in value) &&
  Object.values(value).every((group) => group === null || typeof group === 'string');

const splitSchema = createOptionsSchema({
  age: v.optional(positive),
  groups: v.optional(v.custom<Groups>(isGroups, 'must be an object that maps each tip label to the name of a group')),
  genus: v.optional(v.literal(true)),
  minTips: v.optional(createIntegerSchema(1), 2),
});

/** Returns each tip's group, and appends a warning for the names that match no tip. */
function assignGroups(tipLabels: readonly string[], groups: Groups, warnings: Warning[]): (string | null)[] {
  const matchTip = createTipMatcher(tipLabels);
  const groupByTip = new Map<string, string | null>();
  const unmatchedNames: string[] = [];
  for (const [name, group] of Object.entries(groups)) {
    const tip = matchTip(name);
    if (tip === undefined) unmatchedNames.push(name);
    else if (tip === name || !groupByTip.has(tip)) groupByTip.set(tip, group);
  }
  const otherTips = tipLabels.filter((label) => !groupByTip.has(label));
  const warning = createUnmatchedWarning(suggestTips(unmatchedNames, otherTips));
  if (groupByTip.size === 0)
    throw new CladenceError('unknown-tip', `\`groups\` names no tip of the tree. ${warning.message}`);
  if (unmatchedNames.length > 0) warnings.push(warning);
  return tipLabels.map((label) => groupByTip.get(label) ?? null);
}

const extractGenus = (label: string) => /[^ _]+/.exec(label)?.[0] ?? null;

/** Cuts a tree into disjoint clades. A group that is not monophyletic or has under `minTips` tips is skipped. */
export function* splitClades(tree: Tree, options: SplitCladesOptions): Plan<CladeSplit> {
  const { age, groups, genus, minTips } = requireOneOf(parseOptions(splitSchema, options), 'age', 'groups', 'genus');
  const record = getTreeRecord(tree);
  const warnings: Warning[] = [];
  const groupOfEachTip = groups
    ? assignGroups(tree.tipLabels, groups, warnings)
    : genus
      ? tree.tipLabels.map(extractGenus)
      : [];
  const groupNames = [...new Set(groupOfEachTip)].filter((name): name is string => Boolean(name));
  const indexByName = new Map<string | null, number>(groupNames.map((name, index) => [name, index]));
  const tipGroups = groupOfEachTip.map((name) => indexByName.get(name) ?? -1);
  const { clades, skipped } = yield* callCore('splitClades', { tree: record, age, groupNames, tipGroups, minTips });
  return { clades: clades.map((clade) => ({ ...clade, tree: new Tree(clade.tree) })), skipped, warnings };
}
