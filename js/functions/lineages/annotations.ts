import { type Control, createOptionError, getTreeRecord, noOptions, parseOptions } from '../../options/parse.js';
import { callCore, type Plan } from '../../runtime/plan.js';
import { Tree } from '../../tree.js';
import type { BranchRates } from './branch-rates.js';

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    replaceAnnotations: CoreCall<{ tree: Uint8Array; annotations: string[] }, Uint8Array>;
  }
}

const formatNumber = (value: number | undefined) => String(Number(Number(value).toPrecision(6)));

/** A NEXUS comment has no escapes, so the characters that would end a value or the comment are replaced. */
const quoteState = (state: string) => `"${state.replace(/[\p{Cc}"'[\]{},=]/gu, '_')}"`;

/** BEAST's fields for a discrete trait. */
function formatStates(quotedStates: readonly string[], probabilities: readonly number[]): string[] {
  const highest = Math.max(...probabilities);
  return [
    `state=${quotedStates[probabilities.indexOf(highest)]}`,
    `state.prob=${formatNumber(highest)}`,
    `state.set={${quotedStates.join(',')}}`,
    `state.set.prob={${probabilities.map(formatNumber).join(',')}}`,
  ];
}

/**
 * Returns `tree` with the result of `estimateBranchRates` in place of its annotations. Written as NEXUS, it opens in
 * FigTree, which can colour it by `speciation`, `extinction`, `shiftProbability`, `shift` (1 or 0) or `state`.
 */
export function* annotateBranchRates(tree: Tree, rates: BranchRates, options?: Control): Plan<Tree> {
  parseOptions(noOptions, options);
  const record = getTreeRecord(tree);
  const nodeCount = tree.parents.length;
  const columns = ['speciation', 'extinction', 'shiftProbability'] as const;
  if (columns.some((name) => rates?.[name]?.length !== nodeCount) || !Array.isArray(rates.shifts)) {
    throw createOptionError(
      `Expected the result of \`estimateBranchRates\` for this tree, which has ${nodeCount} nodes.`,
    );
  }
  const shiftNodes = new Set(rates.shifts.map(({ node }) => node));
  const quotedStates = rates.states?.map(quoteState);
  const annotations = Array.from({ length: nodeCount }, (_, node) => {
    const probabilities = rates.stateProbabilities?.[node];
    const fields = [
      ...columns.map((name) => `${name}=${formatNumber(rates[name][node])}`),
      `shift=${shiftNodes.has(node) ? 1 : 0}`,
      ...(quotedStates && probabilities ? formatStates(quotedStates, probabilities) : []),
    ];
    return `[&${fields.join(',')}]`;
  });
  return new Tree(yield* callCore('replaceAnnotations', { tree: record, annotations }));
}
