import { type BetaEstimate, lineagesThroughTime, type Tree, type TreeRow } from 'cladence';
import { type Axis, type Chart, createParameterAxis, type Layer } from './chart.js';

export const ageAxis: Axis = { label: 'Time before the present', reverse: true };
export const lineageAxis: Axis = { label: 'Lineages', log: true };

/** Half the 95% point of χ² with one degree of freedom. */
export const intervalDrop = 1.920729;

export const maxCurveCount = 50;

export function createLikelihoodChart(
  label: string,
  x: number[],
  y: number[],
  estimate: number,
  maximum: number,
): Chart {
  const deltas = y.map((value) => value - maximum);
  const lowest = Math.max(Math.min(...deltas.filter(Number.isFinite), -2.5), -12);
  return {
    x: createParameterAxis(label, x),
    y: { label: 'Δ log-likelihood', domain: [lowest, 0.25] },
    layers: [
      { kind: 'line', name: 'Likelihood', hideInLegend: true, color: 'fit', x, y: deltas },
      { kind: 'dots', name: 'Estimate', color: 'second', x: [estimate], y: [0] },
      { kind: 'horizontal', name: '95% limit', color: 'faint', at: -intervalDrop },
    ],
  };
}

export const createBetaChart = ({ curve, beta, logLikelihood }: BetaEstimate) =>
  createLikelihoodChart('β', curve?.beta ?? [], curve?.logLikelihood ?? [], beta, logLikelihood);

/** The curve of one tree, or of evenly spaced trees of a set. */
export async function createLineageLayer(trees: readonly Tree[]): Promise<Layer> {
  const stride = Math.ceil(trees.length / maxCurveCount);
  const curves = [await lineagesThroughTime(trees.filter((_, index) => index % stride === 0))].flat();
  const steps = curves.map(({ ages, lineages }) => ({ x: ages, y: lineages }));
  const [first] = steps;
  if (first && curves.length === 1) return { kind: 'steps', name: 'Tree', color: 'data', ...first };
  return { kind: 'bundle', name: 'Tree', color: 'fit', curves: steps };
}

export async function createLineageChart(trees: readonly Tree[]): Promise<Chart> {
  return { x: ageAxis, y: lineageAxis, layers: [await createLineageLayer(trees)] };
}

const maxPointCount = 1000;

/** Plots the β of each tree against its size, with the pooled estimate and its interval. */
export function createPooledBetaChart(
  pooled: BetaEstimate,
  rows: TreeRow<BetaEstimate>[],
  trees: readonly Tree[],
): Chart {
  const stride = Math.ceil(rows.length / maxPointCount);
  const points = rows.flatMap(({ index, result }) =>
    result && index % stride === 0 ? { tipCount: trees[index]?.tipCount ?? NaN, beta: result.beta } : [],
  );
  const x = points.map(({ tipCount }) => tipCount);
  const range = [0.9 * Math.min(...x), 1.1 * Math.max(...x)];
  const [lower, upper] = pooled.interval;
  return {
    x: createParameterAxis('Tips in the tree', range),
    y: { label: 'β' },
    layers: [
      { kind: 'dots', name: 'Single tree', color: 'faint', x, y: points.map(({ beta }) => beta) },
      { kind: 'band', name: '95% interval', color: 'fit', x: range, low: [lower, lower], high: [upper, upper] },
      { kind: 'line', name: 'Pooled', color: 'fit', x: range, y: [pooled.beta, pooled.beta] },
    ],
  };
}
