// Helpers for a Float64Array that holds rows of equal width, end to end.
import { type CoreOutput, callCoreInChunks, type Plan } from '../../runtime/plan.js';
import type { PosteriorProblem } from './core-calls.js';

export function concatenateSeries(parts: readonly Float64Array[]): Float64Array {
  const joined = new Float64Array(parts.reduce((length, part) => length + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** Returns `count` of the `rowCount` equal rows of `series`, from the row `first`. */
export function sliceRows(series: Float64Array, rowCount: number, first: number, count = 1): Float64Array {
  const width = series.length / rowCount;
  return series.slice(first * width, (first + count) * width);
}

/** Returns the given rows of the `rowCount` equal rows of `series`, end to end. */
export function selectRows(series: Float64Array, rowCount: number, rows: readonly number[]): Float64Array {
  const width = series.length / rowCount;
  const selected = new Float64Array(rows.length * width);
  rows.forEach((row, index) => {
    for (let column = 0; column < width; column++) selected[index * width + column] = series[row * width + column] ?? 0;
  });
  return selected;
}

/** Returns `count` evenly spaced indices below `size`. */
export function spreadIndices(size: number, count: number): number[] {
  return Array.from({ length: count }, (_, index) => Math.floor(((index + 0.5) * size) / count));
}

export function getColumn(series: Float64Array, columnCount: number, column: number): Float64Array {
  const values = new Float64Array(series.length / columnCount);
  for (let row = 0; row < values.length; row++) values[row] = series[row * columnCount + column] as number;
  return values;
}

/** Runs a core call over the rows of `points`, in chunks. */
export function callCoreOnPoints<Name extends 'approximateModes' | 'evaluateExactLikelihoods'>(
  name: Name,
  problem: PosteriorProblem,
  points: Float64Array,
): Plan<CoreOutput<Name>[]> {
  const pointCount = points.length / problem.layout.axes.length;
  const createRequest = (first: number, count: number) => ({
    problem,
    points: sliceRows(points, pointCount, first, count),
  });
  return callCoreInChunks(name, pointCount, createRequest, { reportsProgress: false });
}
