import { type ComparedFit, type Comparison, describeFit, type Tree, type TreeRow, type Warning } from 'cladence';

/** How one model or hypothesis ranks over a set of trees. Shares and the median use the trees' weights. */
export interface Tally {
  /** The fit on the first tree that has one. */
  example: ComparedFit;
  /** The hypothesis, or a key that is the same for one model on every tree. */
  name: string;
  fittedCount: number;
  bestCount: number;
  bestShare: number;
  meanWeight: number;
  medianDelta: number;
  warnedCount: number;
  firstWarning: Warning | undefined;
}

interface Entry {
  name: string;
  fit: ComparedFit;
  delta: number;
  weight: number;
}

/** Omits the values that may differ from tree to tree. */
const getModelKey = (fit: ComparedFit) =>
  `${describeFit({ ...fit, sampling: { scheme: 'complete' }, stemAge: undefined })} ${fit.sampling.scheme}`;

function computeWeightedMedian(samples: { delta: number; treeWeight: number }[]): number {
  let remaining = samples.reduce((sum, { treeWeight }) => sum + treeWeight, 0) / 2;
  const sorted = samples.toSorted((a, b) => a.delta - b.delta);
  for (const [index, { delta, treeWeight }] of sorted.entries()) {
    remaining -= treeWeight;
    if (remaining === 0) return (delta + (sorted[index + 1]?.delta ?? delta)) / 2;
    if (remaining < 0) return delta;
  }
  return NaN;
}

function tallyEntries(
  rows: readonly TreeRow<Comparison>[],
  trees: readonly Tree[],
  listEntries: (comparison: Comparison) => Entry[],
): Tally[] {
  const tables = rows.flatMap(({ index, result }) => (result ? { result, treeWeight: trees[index]?.weight ?? 1 } : []));
  const totalWeight = tables.reduce((sum, { treeWeight }) => sum + treeWeight, 0);
  const samples = tables.flatMap(({ result, treeWeight }) =>
    listEntries(result).map((entry, rank) => ({ ...entry, rank, treeWeight })),
  );
  const tallies = [...Map.groupBy(samples, ({ name }) => name)].map(([name, group]): Tally => {
    const wins = group.filter(({ rank }) => rank === 0);
    const warned = group.filter(({ fit }) => fit.warnings.length > 0);
    return {
      name,
      example: group[0]?.fit as ComparedFit,
      fittedCount: group.length,
      bestCount: wins.length,
      bestShare: wins.reduce((sum, { treeWeight }) => sum + treeWeight, 0) / totalWeight,
      meanWeight: group.reduce((sum, { weight, treeWeight }) => sum + weight * treeWeight, 0) / totalWeight,
      medianDelta: computeWeightedMedian(group),
      warnedCount: warned.length,
      firstWarning: warned[0]?.fit.warnings[0],
    };
  });
  return tallies.sort((a, b) => b.meanWeight - a.meanWeight);
}

/** Returns a tally for each model, by decreasing mean weight. */
export const tallyModels = (rows: readonly TreeRow<Comparison>[], trees: readonly Tree[]) =>
  tallyEntries(rows, trees, (table) =>
    table.rows.map((fit) => ({ name: getModelKey(fit), fit, delta: fit.delta, weight: fit.weight })),
  );

/** Returns a tally for each hypothesis, by decreasing mean weight. */
export const tallyHypotheses = (rows: readonly TreeRow<Comparison>[], trees: readonly Tree[]) =>
  tallyEntries(rows, trees, (table) =>
    table.hypotheses.map(({ hypothesis, row, delta, weight }) => ({
      name: hypothesis,
      fit: table.rows[row] as ComparedFit,
      delta,
      weight,
    })),
  );
