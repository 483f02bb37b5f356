import type { CladeEstimate } from 'cladence';
import { computeTicks } from '../../tree/drawing.js';

export interface ForestScale {
  /** Returns the position of `value` from 0 to 1. It is outside that range, or infinite, for a value off the axis. */
  getFraction(value: number): number;
  ticks: number[];
}

const listValues = (estimates: readonly CladeEstimate[]) =>
  Float64Array.from(
    estimates.flatMap(({ estimate, interval }) => [estimate, ...(interval ?? [])]).filter(Number.isFinite),
  ).sort();

/** A log axis cannot show a negative value, and needs a positive one. */
export function allowsLogScale(estimates: readonly CladeEstimate[]): boolean {
  const values = listValues(estimates);
  return (values[0] ?? -1) >= 0 && (values.at(-1) ?? 0) > 0;
}

/** Whether a linear axis would compress most values into its first few percent. */
export function prefersLogScale(estimates: readonly CladeEstimate[]): boolean {
  const values = listValues(estimates).filter((value) => value > 0);
  return allowsLogScale(estimates) && (values.at(-1) ?? 0) > 30 * (values[values.length >> 1] ?? 0);
}

function computeLogTicks(low: number, high: number, maxCount: number): number[] {
  const first = Math.floor(low);
  const exponents = Array.from({ length: Math.ceil(high) - first + 1 }, (_, index) => first + index);
  const step = Math.ceil((high - low) / maxCount);
  const factors = 3 * (high - low) <= maxCount ? [1, 2, 5] : [1];
  return exponents
    .filter((exponent) => exponent % step === 0)
    .flatMap((exponent) => factors.map((factor) => Number(`${factor}e${exponent}`)))
    .filter((tick) => Math.log10(tick) >= low && Math.log10(tick) <= high);
}

/** Spans every finite estimate and end of an interval, with a margin. */
export function createForestScale(
  estimates: readonly CladeEstimate[],
  isLog: boolean,
  maxTickCount: number,
): ForestScale {
  const transform = isLog ? Math.log10 : Number;
  const values = listValues(estimates)
    .map((value) => transform(value))
    .filter(Number.isFinite);
  const [min = 0, max = 0] = [values[0], values.at(-1)];
  const margin = Math.max(0.03 * (max - min), isLog ? 0.5 - (max - min) / 2 : 0) || Math.abs(min) / 10 || 1;
  const [low, high] = [min - margin, max + margin];
  return {
    getFraction: (value) => (transform(value) - low) / (high - low),
    ticks: (isLog ? computeLogTicks : computeTicks)(low, high, maxTickCount),
  };
}
