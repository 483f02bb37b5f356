// A chart is plain data, so that the page, the SVG and the CSV all come from one description.
import { type Cell, downloadCsv, generateRows } from '../export/files.js';

/** Colours that stand out on white and on the dark theme, and from each other for most eyes. */
export const colors = {
  data: 'currentColor',
  fit: '#1b998b',
  second: '#d9730d',
  third: '#7e6bd9',
  fourth: '#d6457c',
  faint: '#8a949e',
};

type Numbers = ArrayLike<number>;

interface Series {
  /** In the legend and the CSV. */
  name: string;
  /** For a series that the axes already explain. */
  hideInLegend?: boolean;
  color: keyof typeof colors;
}

export type Layer =
  | (Series & { kind: 'line' | 'dashes' | 'steps' | 'dots'; width?: number; x: Numbers; y: Numbers })
  | (Series & { kind: 'bundle'; curves: { x: Numbers; y: Numbers }[] })
  | (Series & { kind: 'band'; x: Numbers; low: Numbers; high: Numbers })
  | (Series & { kind: 'bars'; edges: Numbers; counts: Numbers; opacity?: number })
  | (Series & { kind: 'vertical' | 'horizontal'; at: number })
  | (Series & { kind: 'contours'; x: number[]; y: number[]; z: (number | null)[][]; levels: number[] });

export interface Axis {
  label: string;
  log?: boolean;
  reverse?: boolean;
  zero?: boolean;
  domain?: [number, number];
}

export interface Chart {
  x: Axis;
  y: Axis;
  layers: Layer[];
}

/** The values that a layer of curves or points puts on one axis. */
export function getLayerValues(layer: Layer, side: 'x' | 'y'): Numbers[] {
  if (layer.kind === 'bundle') return layer.curves.map((curve) => curve[side]);
  if (layer.kind === 'band') return side === 'x' ? [layer.x] : [layer.low, layer.high];
  return 'x' in layer ? [layer[side]] : [];
}

const generatePointRows = (name: string, x: Numbers, y: Numbers) =>
  generateRows(y.length, (index) => [name, x[index], y[index]]);

function* generateLayerRows(layers: Layer[]): Generator<Cell[]> {
  for (const layer of layers) {
    const { name } = layer;
    switch (layer.kind) {
      case 'bundle':
        for (const [index, { x, y }] of layer.curves.entries()) yield* generatePointRows(`${name} ${index + 1}`, x, y);
        break;
      case 'band':
        yield* generatePointRows(`${name}, lower`, layer.x, layer.low);
        yield* generatePointRows(`${name}, upper`, layer.x, layer.high);
        break;
      case 'bars':
        yield* generatePointRows(`${name}, by lower edge of bin`, layer.edges, layer.counts);
        break;
      case 'vertical':
        yield [name, layer.at];
        break;
      case 'horizontal':
        yield [name, null, layer.at];
        break;
      case 'contours':
        yield* layer.z.flatMap((row, i) => row.map((value, j) => ['Surface', layer.x[i], layer.y[j], value]));
        break;
      default:
        yield* generatePointRows(name, layer.x, layer.y);
    }
  }
}

export function downloadChartData(title: string, { x, y, layers }: Chart): void {
  const header = ['Series', x.label, y.label];
  if (layers.some(({ kind }) => kind === 'contours')) header.push('Log-likelihood');
  downloadCsv(title, header, generateLayerRows(layers));
}

/** An axis for a parameter's values, logarithmic where they span orders of magnitude. */
export function createParameterAxis(label: string, values: number[]): Axis {
  const finite = values.filter(Number.isFinite);
  const low = finite.reduce((min, value) => Math.min(min, value), Infinity);
  const high = finite.reduce((max, value) => Math.max(max, value), -Infinity);
  return { label, domain: [low, high], log: low > 0 && high > 30 * low };
}

export const createLinearGrid = (from: number, to: number, count: number) =>
  Array.from({ length: count }, (_, index) => from + ((to - from) * index) / (count - 1));

function computeHistogram(values: number[]): { edges: number[]; counts: number[] } {
  const sorted = Float64Array.from(values).sort();
  const [min = 0, max = 0] = [sorted[0], sorted.at(-1)];
  const bins = Math.min(30, Math.ceil(Math.sqrt(sorted.length)) + 2);
  const range = max - min || Math.abs(min) / 10 || 1;
  // Bins that cut unevenly through whole numbers would show false peaks.
  const isInteger = sorted.every(Number.isInteger);
  const step = isInteger ? Math.ceil((range + 1) / bins) : range / bins;
  const start = isInteger ? min - 0.5 : min;
  const counts = new Array<number>(isInteger ? Math.ceil((range + 1) / step) : bins).fill(0);
  for (const value of sorted) {
    const bin = Math.min(counts.length - 1, Math.floor((value - start) / step));
    counts[bin] = (counts[bin] ?? 0) + 1;
  }
  return { edges: createLinearGrid(start, start + step * counts.length, counts.length + 1), counts };
}

/** A histogram, with a vertical line at each of `marks`. */
export function createHistogramChart(
  label: string,
  unit: string,
  values: readonly number[],
  ...marks: { name: string; at: number }[]
): Chart {
  const finite = values.filter(Number.isFinite);
  const marked = marks.filter(({ at }) => Number.isFinite(at));
  const axis = createParameterAxis(label, [...finite, ...marked.map(({ at }) => at)]);
  // A long tail would leave all but a few values in the first bin.
  const log = axis.log && !finite.every(Number.isInteger);
  const { edges, counts } = computeHistogram(log ? finite.map(Math.log) : finite);
  return {
    x: log ? axis : { label },
    y: { label: unit, zero: true },
    layers: [
      { kind: 'bars', name: unit, hideInLegend: true, color: 'fit', edges: log ? edges.map(Math.exp) : edges, counts },
      ...marked.map((line, index): Layer => ({ kind: 'vertical', color: index === 0 ? 'second' : 'third', ...line })),
    ],
  };
}
