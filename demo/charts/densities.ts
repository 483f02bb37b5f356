import { type Fit, type Tree, waitingTime } from 'cladence';
import { yieldToEventLoop } from '../scheduling.js';
import { type Chart, createLinearGrid, type Layer } from './chart.js';
import { forEachBranch } from './life-table.js';

const binCount = 30;
const pointCount = 150;
/** The histogram ends at this quantile of the internal branch lengths. */
const maxQuantile = 0.98;
const lineColors = ['fit', 'second', 'third', 'fourth', 'data'] as const;

export const maxDensityCount = lineColors.length;

interface Branches {
  /** Sorted. */
  internalLengths: Float64Array;
  /** For every branch, the time from its start to the deepest tip of its tree. */
  timesAvailable: number[];
}

async function collectBranches(trees: readonly Tree[]): Promise<Branches> {
  const [internalLengths, timesAvailable]: [number[], number[]] = [[], []];
  for (const tree of trees) {
    const first = timesAvailable.length;
    let height = 0;
    await forEachBranch(tree, (length, splits, startDepth) => {
      if (splits) internalLengths.push(length);
      timesAvailable.push(startDepth);
      height = Math.max(height, startDepth + length);
    });
    for (let index = first; index < timesAvailable.length; index++)
      timesAvailable[index] = height - (timesAvailable[index] as number);
  }
  await yieldToEventLoop();
  return { internalLengths: Float64Array.from(internalLengths).sort(), timesAvailable };
}

/** Counts `values` in `count` bins of equal width from 0 to `max`, with one more bin for the values beyond. */
function countInBins(values: Iterable<number>, max: number, count: number): number[] {
  const counts = new Array<number>(count + 1).fill(0);
  for (const value of values) (counts[Math.min(Math.max(Math.floor((count * value) / max), 0), count)] as number)++;
  return counts;
}

/**
 * Draws fitted densities over the histogram of internal branch lengths. In a dated tree, a branch of length t can be
 * internal only if it starts more than t before the present, so each density is weighted by the number of such branches.
 */
export async function createDensityChart(
  trees: readonly Tree[],
  fits: { name: string; fit: Fit }[],
  isDated: boolean,
): Promise<Chart> {
  const { internalLengths, timesAvailable } = await collectBranches(trees);
  await yieldToEventLoop();
  const internalCount = internalLengths.length;
  const maxLength = internalLengths[Math.floor(maxQuantile * internalCount)] || 1;
  const densities = countInBins(internalLengths, maxLength, binCount)
    .slice(0, binCount)
    .map((count) => (count * binCount) / (maxLength * internalCount));
  const times = createLinearGrid(0, maxLength, pointCount + 1).slice(1);
  let eligibleCount = timesAvailable.length;
  const weights = countInBins(timesAvailable, maxLength, pointCount).map((count) => {
    eligibleCount -= count;
    return isDated ? eligibleCount / internalCount : 1;
  });
  const curves = fits.map(async ({ name, fit: { model, parameters } }, index): Promise<Layer> => {
    const { density } = await waitingTime({ model, parameters, times });
    const y = Array.from(density, (value, point) => value * (weights[point] ?? 0));
    return {
      kind: index % 2 === 0 ? 'line' : 'dashes',
      name,
      color: lineColors[index] ?? 'faint',
      width: 2.25,
      x: times,
      y,
    };
  });
  const edges = createLinearGrid(0, maxLength, binCount + 1);
  return {
    x: { label: 'Length of internal branch' },
    y: { label: 'Density', domain: [0, 1.3 * Math.max(...densities)] },
    layers: [
      { kind: 'bars', name: 'Observed', color: 'faint', opacity: 0.4, edges, counts: densities },
      ...(await Promise.all(curves)),
    ],
  };
}
