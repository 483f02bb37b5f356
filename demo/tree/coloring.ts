// Colours a tree by any column with one value for each node.
import type { Coloring } from './drawing.js';
import { getEntry } from './layout.js';

// All colours have medium lightness, so that they show on both themes.
const divergingPalette = ['#2563d6', '#4f96dc', '#6fb0c4', '#94989c', '#dba23f', '#e57328', '#d62f3a'];
const categoricalPalette = ['#1b998b', '#d9730d', '#7e6bd9', '#d6457c', '#2563d6', '#8f9b1f', '#a0714f', '#94989c'];
const missingColor = '#9aa0a655';
const middleClass = (divergingPalette.length - 1) / 2;

interface NumericScale {
  /** Whether classes have equal ratios instead of equal differences. Default: `true`. */
  log?: boolean;
  /** The value of the middle class. Default: the mean on that scale. */
  center?: number;
}

/** NaN, and on a log scale a negative value, is drawn as missing. */
export function createNumericColoring(
  label: string,
  values: ArrayLike<number>,
  { log = true, center }: NumericScale = {},
): Coloring {
  const [transform, invert] = log ? [Math.log, Math.exp] : [Number, Number];
  let [count, sum, sumOfSquares] = [0, 0, 0];
  for (let node = 0; node < values.length; node++) {
    const value = transform(getEntry(values, node));
    if (!Number.isFinite(value)) continue;
    count++;
    sum += value;
    sumOfSquares += value * value;
  }
  const origin = center === undefined ? sum / count : transform(center);
  const meanSquaredDeviation = (sumOfSquares - 2 * origin * sum) / count + origin ** 2;
  const step = meanSquaredDeviation > 1e-10 * origin ** 2 ? 0.6 * Math.sqrt(meanSquaredDeviation) : 1;
  const getClass = (value: number) =>
    Math.min(Math.max(Math.round((transform(value) - origin) / step), -middleClass), middleClass) + middleClass;
  return {
    label,
    classes: divergingPalette.map((color, index) => ({
      color,
      label: String(Number(invert(origin + (index - middleClass) * step).toPrecision(2))),
    })),
    getColor: (node) => divergingPalette[getClass(values[node] ?? NaN)] ?? missingColor,
  };
}

/** `categoryIndices[node]` is an index into `categories`, or −1 for a missing value. */
export function createCategoricalColoring(
  label: string,
  categories: readonly string[],
  categoryIndices: ArrayLike<number>,
): Coloring {
  const classes = categories.map((name, index) => ({
    label: name,
    color: categoricalPalette[index % categoricalPalette.length] ?? missingColor,
  }));
  return { label, classes, getColor: (node) => classes[getEntry(categoryIndices, node)]?.color ?? missingColor };
}
