import {
  type Fit,
  flattenParameters,
  type LineageEnvelope,
  type ProfileSurface,
  ratesThroughTime,
  speciationDuration,
  type Tree,
  waitingTime,
} from 'cladence';
import { listAgeSettings } from '../analysis/fits.js';
import { type Chart, createLinearGrid, createParameterAxis, type Layer } from './chart.js';
import type { LifeTable } from './life-table.js';
import { ageAxis, createLineageLayer, lineageAxis } from './shape.js';

const pointCount = 160;

/** With extinction or missing species, a branch can span several waiting times, so its length is not an observation of one. */
export const hasObservableWaitingTimes = (fit: Fit) => !('mu' in fit.parameters) && fit.sampling.scheme === 'complete';

export async function createHazardChart(fit: Fit, table: LifeTable): Promise<Chart> {
  const youngest = Math.min((table.hazard.x[0] ?? Infinity) / 2, table.maxLength / 100);
  const times = createLinearGrid(Math.log(youngest), Math.log(table.maxLength), pointCount).map(Math.exp);
  const { hazard } = await waitingTime({ model: fit.model, parameters: fit.parameters, times });
  const layers: Layer[] = [{ kind: 'line', name: 'Fit', color: 'fit', x: times, y: hazard }];
  if (hasObservableWaitingTimes(fit)) layers.push({ kind: 'dots', name: 'Observed', color: 'data', ...table.hazard });
  return { x: { label: 'Age of lineage', log: true }, y: { label: 'Speciation rate', zero: true }, layers };
}

export async function createSurvivalChart(fit: Fit, table: LifeTable): Promise<Chart> {
  const times = createLinearGrid(0, 1, pointCount).map((fraction) => table.maxLength * fraction ** 2);
  const { survival } = await waitingTime({ model: fit.model, parameters: fit.parameters, times });
  const lowest = Math.min(...table.survival.y.filter((share) => share > 0));
  return {
    x: { label: 'Branch length' },
    y: { label: 'Share not yet split', log: true, domain: [lowest / 2, 1] },
    layers: [
      { kind: 'steps', name: 'Observed', color: 'data', ...table.survival },
      { kind: 'line', name: 'Fit', color: 'fit', x: times, y: survival },
    ],
  };
}

/** Marks rate shifts, mass extinctions and any other ages that the fit has. */
export const createAgeMarks = (fit: Fit) =>
  listAgeSettings(fit).flatMap(({ label, ages }, index) =>
    ages.map((at): Layer => ({ kind: 'vertical', name: label, color: index === 0 ? 'faint' : 'fourth', at })),
  );

/** For complete or uniform sampling. */
export async function createExpectedLineageChart(fit: Fit, tree: Tree): Promise<Chart> {
  const [{ ages, expectedLineages }, observed] = await Promise.all([ratesThroughTime(fit), createLineageLayer([tree])]);
  // Node ages are independent draws, so knowing their number only rescales the growth of the mean.
  const [founders = 0, atPresent = 0] = [expectedLineages[0], expectedLineages.at(-1)];
  const y = expectedLineages.map(
    (mean) => founders + ((mean - founders) * (tree.tipCount - founders)) / (atPresent - founders),
  );
  const expected: Layer = { kind: 'line', name: 'Expected', color: 'fit', x: ages, y };
  return { x: ageAxis, y: lineageAxis, layers: [observed, expected, ...createAgeMarks(fit)] };
}

export async function createDurationChart({ parameters }: Fit): Promise<Chart> {
  const { quantiles, mean } = await speciationDuration({ parameters, probabilities: [0.995] });
  const times = createLinearGrid(0, quantiles[0] ?? mean, pointCount);
  const { density } = await speciationDuration({ parameters, times });
  return {
    x: { label: 'Duration of speciation' },
    y: { label: 'Density', zero: true },
    layers: [
      { kind: 'line', name: 'Density', hideInLegend: true, color: 'fit', x: times, y: density },
      { kind: 'vertical', name: 'Mean', color: 'second', at: mean },
    ],
  };
}

export const surfaceLevels = [0.5, 0.8, 0.95, 0.99];

export function createSurfaceChart(
  fit: Fit,
  { parameters, x, y, logLikelihood: z }: ProfileSurface,
  labels: string[],
): Chart {
  const estimates = flattenParameters(fit.parameters);
  // Half of χ² with two degrees of freedom is exponential.
  const levels = surfaceLevels.map((level) => fit.logLikelihood + Math.log(1 - level));
  const [xEstimate = NaN, yEstimate = NaN] = parameters.map((name) => estimates[name] ?? NaN);
  return {
    x: createParameterAxis(labels[0] ?? '', x),
    y: createParameterAxis(labels[1] ?? '', y),
    layers: [
      { kind: 'contours', name: 'Confidence regions', color: 'fit', x, y, z, levels },
      { kind: 'dots', name: 'Estimate', color: 'second', x: [xEstimate], y: [yEstimate] },
    ],
  };
}

export function createEnvelopeChart({ ages: x, observed, lower, median, upper }: LineageEnvelope): Chart {
  return {
    x: ageAxis,
    y: lineageAxis,
    layers: [
      { kind: 'band', name: '95% of simulations', color: 'fit', x, low: lower, high: upper },
      { kind: 'dashes', name: 'Median', color: 'fit', x, y: median },
      { kind: 'line', name: 'Observed', color: 'data', x, y: observed },
    ],
  };
}
