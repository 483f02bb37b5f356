import { branchRatesKind } from './branch-rates.js';
import { adequacyKind, bootstrapKind, profileKind, ratioTestKind, surfaceKind } from './checks.js';
import { combinedFitKind, comparisonKind, perTreeComparisonKind } from './comparison.js';
import { corrTestKind, perTreeCorrTestKind } from './corrtest.js';
import type { RunKind } from './kind.js';
import { posteriorKinds } from './posterior-kinds.js';
import { betaKind, combinedBetaKind, perTreeBetaKind, perTreeSummaryKind } from './shape.js';
import { simulationKind } from './simulation.js';
import { studyKinds } from './study.js';

/** Every kind of run, in the order of the methods text and the report. */
export const runKinds: readonly RunKind[] = [
  betaKind,
  perTreeBetaKind,
  combinedBetaKind,
  perTreeSummaryKind,
  comparisonKind,
  perTreeComparisonKind,
  combinedFitKind,
  profileKind,
  branchRatesKind,
  surfaceKind,
  bootstrapKind,
  adequacyKind,
  ratioTestKind,
  ...posteriorKinds,
  corrTestKind,
  perTreeCorrTestKind,
  ...studyKinds,
  simulationKind,
];

export function getRunKind(name: string): RunKind {
  const kind = runKinds.find((entry) => entry.name === name);
  if (!kind) throw new Error(`The kind of run “${name}” is not registered.`);
  return kind;
}

export const sortRuns = <Item extends { kind: string }>(runs: readonly Item[]) =>
  runKinds.flatMap(({ name }) => runs.filter(({ kind }) => kind === name));
