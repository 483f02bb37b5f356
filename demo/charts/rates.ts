// Charts of a fit's rates through time.
import {
  type Band,
  computePulledSpeciation,
  estimatePulledSpeciation,
  type Fit,
  type RatesThroughTime,
  type Tree,
} from 'cladence';
import type { Axis, Chart, Layer } from './chart.js';
import { createAgeMarks } from './fit.js';
import { ageAxis } from './shape.js';

/** The axis ends at no more than this multiple of the highest curve, because a band may be unbounded. */
const maxBandFactor = 2;

function createRateAxis(label: string, curves: number[][], upperLimits: number[][]): Axis {
  const findMax = (lists: number[][]) => Math.max(0, ...lists.flat().filter((value) => !Number.isNaN(value)));
  const curveMax = findMax(curves.map((curve) => curve.filter(Number.isFinite)));
  const top = Math.min(Math.max(findMax(upperLimits), curveMax), maxBandFactor * curveMax);
  return { label, domain: [0, 1.05 * top || 1] };
}

const createBandLayers = (name: string, color: Layer['color'], x: number[], band: Band | null): Layer[] =>
  band
    ? [{ kind: 'band', name: `${name}, 95% band`, hideInLegend: true, color, x, low: band.lower, high: band.upper }]
    : [];

export function createRatesChart(fit: Fit, rates: RatesThroughTime): Chart {
  const { ages: x, speciation, extinction, pulledSpeciation, bands } = rates;
  const birthName = 'initiation' in fit.parameters ? 'Initiation' : 'Speciation';
  const upperLimits = [bands.speciation, bands.extinction].map((band) => band?.upper ?? []);
  return {
    x: ageAxis,
    y: createRateAxis('Rate per lineage', [speciation, extinction, pulledSpeciation], upperLimits),
    layers: [
      ...createBandLayers(birthName, 'fit', x, bands.speciation),
      ...createBandLayers('Extinction', 'second', x, bands.extinction),
      { kind: 'line', name: birthName, color: 'fit', width: 4, x, y: speciation },
      { kind: 'line', name: 'Extinction', color: 'second', width: 2.5, x, y: extinction },
      { kind: 'dashes', name: 'Pulled speciation', color: 'data', width: 1.25, x, y: pulledSpeciation },
      ...createAgeMarks(fit),
    ],
  };
}

/** Draws the covariate over the same ages as the rates. */
export function createCovariateChart({ ages, covariate }: RatesThroughTime): Chart {
  const origin = Math.max(...ages);
  const { ages: allAges = [], values = [] } = covariate ?? {};
  // One point beyond each end carries the line to the edge of the plot.
  const start = Math.max(
    allAges.findLastIndex((age) => age <= 0),
    0,
  );
  const end = allAges.findIndex((age) => age >= origin) + 1 || allAges.length;
  const [x, y] = [allAges.slice(start, end), values.slice(start, end)];
  return {
    x: { ...ageAxis, domain: [0, origin] },
    y: { label: 'Covariate' },
    layers: [{ kind: 'line', name: 'Covariate', color: 'third', x, y }],
  };
}

export async function createPulledRateChart(fit: Fit, trees: Tree[], signal: AbortSignal): Promise<Chart> {
  const { stemAge, independent } = fit;
  const { ages: x, rates, lower, upper } = await estimatePulledSpeciation(trees, { stemAge, independent, signal });
  const fitted = await computePulledSpeciation(fit, { signal });
  return {
    x: ageAxis,
    y: createRateAxis('Pulled speciation rate', [rates, fitted.rates], [upper]),
    layers: [
      { kind: 'band', name: '95% band', color: 'faint', x, low: lower, high: upper },
      { kind: 'dashes', name: 'With no model', color: 'data', width: 1.25, x, y: rates },
      {
        kind: 'line',
        name: fitted.isSimulated ? 'Fit, by simulation' : 'Fit',
        color: 'fit',
        width: 2.5,
        x: fitted.ages,
        y: fitted.rates,
      },
    ],
  };
}
