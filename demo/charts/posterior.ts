import type { DensityCurves, Posterior, RatesThroughTime } from 'cladence';
import { type Chart, createParameterAxis, type Layer } from './chart.js';
import { ageAxis } from './shape.js';

export function createPosteriorDensityChart(label: string, curves: DensityCurves): Chart {
  const { values: x, posterior, prior, isLogScale } = curves;
  return {
    x: isLogScale ? { ...createParameterAxis(label, x), log: true } : { label },
    y: { label: isLogScale ? 'Density of the log' : 'Density', zero: true },
    layers: [
      { kind: 'line', name: 'Posterior', color: 'fit', width: 2.5, x, y: posterior },
      { kind: 'dashes', name: 'Prior', color: 'faint', x, y: prior },
    ],
  };
}

export const maxPlottedDrawCount = 600;

/** Draws are stored chain after chain, so an even stride covers every chain. */
function thinDraws(draws: readonly number[] = []): number[] {
  const count = Math.min(draws.length, maxPlottedDrawCount);
  return Array.from({ length: count }, (_, index) => draws[Math.floor((index * draws.length) / count)] as number);
}

/** Returns the ranks of `values`, centred and scaled to unit length. */
function computeNormalizedRanks(values: readonly number[]): number[] {
  const count = values.length;
  const norm = Math.sqrt((count * (count ** 2 - 1)) / 12);
  const order = [...values.keys()].sort((a, b) => (values[a] as number) - (values[b] as number));
  const ranks = new Array<number>(count);
  for (const [rank, index] of order.entries()) ranks[index] = (rank - (count - 1) / 2) / norm;
  return ranks;
}

export interface ParameterPair {
  names: [string, string];
  /** Spearman's correlation of the plotted draws. */
  correlation: number;
}

/** Returns every pair of free parameters, the most strongly correlated first. */
export function listParameterPairs({ priors, draws }: Posterior): ParameterPair[] {
  const columns = Object.keys(priors).map((name) => ({ name, ranks: computeNormalizedRanks(thinDraws(draws[name])) }));
  const pairs = columns.flatMap((first, index) =>
    columns.slice(index + 1).map(
      (second): ParameterPair => ({
        names: [first.name, second.name],
        correlation: first.ranks.reduce((sum, rank, draw) => sum + rank * (second.ranks[draw] as number), 0),
      }),
    ),
  );
  return pairs.sort((a, b) => Math.abs(b.correlation) - Math.abs(a.correlation));
}

export function createPairChart({ draws }: Posterior, { names }: ParameterPair, labels: [string, string]): Chart {
  const [x, y] = [thinDraws(draws[names[0]]), thinDraws(draws[names[1]])];
  const createAxis = (label: string, values: number[]) => {
    const axis = createParameterAxis(label, values);
    return axis.log ? axis : { label };
  };
  return {
    x: createAxis(labels[0], x),
    y: createAxis(labels[1], y),
    layers: [{ kind: 'dots', name: 'Draws', color: 'fit', width: 2.5, x, y }],
  };
}

export interface RateSeries {
  rate: keyof RatesThroughTime['bands'];
  name: string;
  color: Layer['color'];
}

/** The median of each of `series`, inside its credible band. */
export function createCredibleBandChart(rates: RatesThroughTime, series: readonly RateSeries[]): Chart {
  const x = rates.ages;
  const bands = series.flatMap(({ rate, name, color }): Layer[] => {
    const band = rates.bands[rate];
    if (!band) return [];
    return [{ kind: 'band', name: `${name}, 95%`, hideInLegend: true, color, x, low: band.lower, high: band.upper }];
  });
  const medians = series.map(({ rate, name, color }): Layer => ({ kind: 'line', name, color, x, y: rates[rate] }));
  return { x: ageAxis, y: { label: 'Rate per lineage', zero: true }, layers: [...bands, ...medians] };
}
