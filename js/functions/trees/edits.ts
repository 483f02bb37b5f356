import * as v from 'valibot';
import { nameList, type Outgroup, outgroup } from '../../options/outgroup.js';
import {
  type Control,
  createIntegerSchema,
  createOptionError,
  createOptionsSchema,
  getTreeRecord,
  noOptions,
  parseOptions,
  positive,
  probability,
} from '../../options/parse.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import { Tree } from '../../tree.js';

/** A clade by its label, by tips whose common ancestor it is, or by its index in `parents`. */
export type CladeOptions = Control & ({ label: string } | { tips: string | readonly string[] } | { node: number });
/** The labels of the tips to drop, as an array or the text of a list. */
export type DropOptions = Control & { tips: string | readonly string[] };
/** The outgroup to root on and drop. */
export type DropOutgroupOptions = Control & { outgroup: Outgroup };
/** Root on the branch to an outgroup, or halfway between the two farthest tips. */
export type RerootOptions = Control & ({ outgroup: Outgroup } | { midpoint: true });
/** `height` is the distance from the first split to the deepest tip. */
export type RescaleOptions = Control & ({ factor: number } | { height: number });

export interface MakeUltrametricOptions extends Control {
  /** The largest difference of tip depths to correct, as a fraction of the height, from 0 to 1. @default 0.05 */
  tolerance?: number | undefined;
}

type Names = readonly string[];

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    extractClade: CoreCall<
      { tree: Uint8Array; tips?: Names | undefined; label?: string | undefined; node?: number | undefined },
      Uint8Array
    >;
    dropTips: CoreCall<{ tree: Uint8Array; tips: Names }, Uint8Array>;
    dropExtinctTips: CoreCall<Uint8Array, Uint8Array>;
    dropOutgroup: CoreCall<{ tree: Uint8Array; outgroup: Names }, Uint8Array>;
    reroot: CoreCall<{ tree: Uint8Array; outgroup?: Names | undefined }, Uint8Array>;
    rescale: CoreCall<{ tree: Uint8Array; factor?: number | undefined; height?: number | undefined }, Uint8Array>;
    makeUltrametric: CoreCall<{ tree: Uint8Array; tolerance: number }, Uint8Array>;
  }
}

/** Returns `options` after checking that exactly one of `keys` is given. @internal */
export function requireOneOf<Options extends object>(options: Options, ...keys: (keyof Options & string)[]): Options {
  if (keys.filter((key) => options[key] !== undefined).length === 1) return options;
  throw createOptionError(`options must have exactly one of ${keys.join(', ')}.`);
}

/** The options that identify a clade by name. @internal */
export const cladeEntries = {
  label: v.optional(v.pipe(v.string(), v.nonEmpty('must not be empty'))),
  tips: v.optional(outgroup),
};

const cladeSchema = createOptionsSchema({ ...cladeEntries, node: v.optional(createIntegerSchema(0)) });
const dropSchema = createOptionsSchema({ tips: nameList });
const outgroupSchema = createOptionsSchema({ outgroup });
const rerootSchema = createOptionsSchema({ outgroup: v.optional(outgroup), midpoint: v.optional(v.literal(true)) });
const rescaleSchema = createOptionsSchema({ factor: v.optional(positive), height: v.optional(positive) });
const ultrametricSchema = createOptionsSchema({ tolerance: v.optional(probability, 0.05) });

/** One clade, as a rooted tree that keeps its stem as the root's branch. */
export function* extractClade(tree: Tree, options: CladeOptions): Plan<Tree> {
  const clade = requireOneOf(parseOptions(cladeSchema, options), 'label', 'tips', 'node');
  return new Tree(yield* callCore('extractClade', { tree: getTreeRecord(tree), ...clade }));
}

/** The tree without these tips. Distances between the others do not change. */
export function* dropTips(tree: Tree, options: DropOptions | readonly string[]): Plan<Tree> {
  const { tips } = parseOptions(dropSchema, Array.isArray(options) ? { tips: options } : options);
  return new Tree(yield* callCore('dropTips', { tree: getTreeRecord(tree), tips }));
}

/** The tree of the tips that reach the present, which is the depth of the deepest tip. */
export function* dropExtinctTips(tree: Tree, options?: Control): Plan<Tree> {
  parseOptions(noOptions, options);
  return new Tree(yield* callCore('dropExtinctTips', getTreeRecord(tree)));
}

/** Roots the tree on an outgroup, and returns the ingroup. */
export function* dropOutgroup(tree: Tree, options: DropOutgroupOptions): Plan<Tree> {
  const request = { ...parseOptions(outgroupSchema, options), tree: getTreeRecord(tree) };
  return new Tree(yield* callCore('dropOutgroup', request));
}

/** Roots the tree on an outgroup or at its midpoint. Support values follow their branch. */
export function* reroot(tree: Tree, options: RerootOptions): Plan<Tree> {
  const root = requireOneOf(parseOptions(rerootSchema, options), 'outgroup', 'midpoint');
  return new Tree(yield* callCore('reroot', { tree: getTreeRecord(tree), outgroup: root.outgroup }));
}

/** Multiplies every branch length. */
export function* rescale(tree: Tree, options: RescaleOptions): Plan<Tree> {
  const scale = requireOneOf(parseOptions(rescaleSchema, options), 'factor', 'height');
  return new Tree(yield* callCore('rescale', { tree: getTreeRecord(tree), ...scale }));
}

/** Corrects rounding and negative lengths: puts each node at its mean distance from its tips, and never below a child. */
export function* makeUltrametric(tree: Tree, options?: MakeUltrametricOptions): Plan<Tree> {
  const { tolerance } = parseOptions(ultrametricSchema, options);
  return new Tree(yield* callCore('makeUltrametric', { tree: getTreeRecord(tree), tolerance }));
}
