import {
  areaY,
  axisX,
  axisY,
  dot,
  frame,
  geo,
  gridY,
  line,
  type Markish,
  plot,
  rectY,
  ruleX,
  ruleY,
  type ScaleOptions,
} from '@observablehq/plot';
import { contours } from 'd3-contour';
import { createSvgElement } from '../export/files.js';
import { type Axis, type Chart, colors, getLayerValues, type Layer } from './chart.js';

export interface ChartFrame {
  width: number;
  height: number;
  title: string;
}

const margin = { left: 60, right: 16, bottom: 44, top: 10 };
const legendLineHeight = 18;
const dashes = '5 4';

/** Regions above each level, found on the grid and then carried to its values, which need not be evenly spaced. */
function computeContourRegions({ x, y, z, levels }: Extract<Layer, { kind: 'contours' }>) {
  const floor = Math.min(...levels) - 1000;
  const grid = y.flatMap((_, j) => x.map((_, i) => z[i]?.[j] ?? floor));
  const interpolate = (values: number[], position = 0) => {
    const index = Math.min(Math.max(position - 0.5, 0), values.length - 1);
    const [below = 0, above = below] = values.slice(Math.floor(index));
    return below + (above - below) * (index % 1);
  };
  const regions = contours().size([x.length, y.length]).thresholds(levels)(grid);
  return regions.map(({ type, coordinates }) => ({
    type,
    coordinates: coordinates.map((rings) =>
      rings.map((ring) => ring.map(([i, j]) => [interpolate(x, i), interpolate(y, j)])),
    ),
  }));
}

/** Leaves out steps too small to see on a log scale, so that a large tree draws as fast as a small one. */
function simplifySteps({ x, y }: { x: ArrayLike<number>; y: ArrayLike<number> }, resolution: number) {
  const last = x.length - 1;
  const smallest = Math.abs((x[last] ?? 0) - (x[0] ?? 0)) / resolution;
  const kept: [number, number][] = [];
  let [lastX, lastY] = [Infinity, 0];
  for (let index = 0; index <= last; index++) {
    const [nextX, nextY] = [x[index] as number, y[index] as number];
    const isVisible = Math.abs(nextX - lastX) > smallest || Math.abs(nextY - lastY) > (5 * lastY) / resolution;
    if (!isVisible && index < last) continue;
    kept.push([nextX, nextY]);
    [lastX, lastY] = [nextX, nextY];
  }
  return kept;
}

function createMark(layer: Layer, { x: xAxis, y: yAxis }: Chart): Markish {
  const clip = yAxis.domain !== undefined || (xAxis.domain !== undefined && layer.kind === 'line');
  const color = colors[layer.color];
  const stroke = { stroke: color, strokeWidth: ('width' in layer && layer.width) || 1.75, clip };
  const createCurve = (x: ArrayLike<number>, y: ArrayLike<number>, options: object) =>
    line(Array.from(x), { x: Array.from(x), y: Array.from(y), ...stroke, ...options });
  switch (layer.kind) {
    case 'line':
      return createCurve(layer.x, layer.y, {});
    case 'dashes':
      return createCurve(layer.x, layer.y, { strokeDasharray: dashes });
    case 'steps':
      return line(simplifySteps(layer, 600), { ...stroke, curve: 'step-after', strokeWidth: 1.5 });
    case 'bundle': {
      const points = layer.curves.flatMap((steps, z) => simplifySteps(steps, 60).map(([x, y]) => ({ x, y, z })));
      return line(points, {
        x: 'x',
        y: 'y',
        z: 'z',
        ...stroke,
        curve: 'step-after',
        strokeWidth: 1,
        opacity: layer.curves.length > 12 ? 0.35 : 0.8,
      });
    }
    case 'dots':
      return dot(Array.from(layer.x), {
        x: Array.from(layer.x),
        y: Array.from(layer.y),
        fill: color,
        r: (layer.width ?? 6) / 2,
        clip,
      });
    case 'band': {
      // An unbounded limit is drawn to the end of the axis.
      const [min, max] = yAxis.domain ?? [-Infinity, Infinity];
      const x = Array.from(layer.x);
      const [y1, y2] = [layer.low, layer.high].map((values) =>
        Array.from(values, (value) => Math.min(Math.max(value, min), max)),
      );
      return areaY(x, { x, y1, y2, fill: color, fillOpacity: 0.25, clip });
    }
    case 'bars': {
      const [edges, y] = [Array.from(layer.edges), Array.from(layer.counts)];
      return rectY(y, {
        x1: edges.slice(0, -1),
        x2: edges.slice(1),
        y1: 0,
        y2: y,
        fill: color,
        fillOpacity: layer.opacity ?? 1,
        insetLeft: 1,
      });
    }
    case 'vertical':
      return ruleX([layer.at], stroke);
    case 'horizontal':
      return ruleY([layer.at], { ...stroke, strokeWidth: 1, strokeDasharray: dashes });
    case 'contours':
      return geo(computeContourRegions(layer), { fill: color, fillOpacity: 0.2, stroke: color, strokeWidth: 0.75 });
  }
}

function createSwatch(layer: Layer, x: number, y: number): SVGElement {
  const { kind } = layer;
  const color = colors[layer.color];
  if (kind === 'dots') return createSvgElement('circle', { cx: x + 8, cy: y, r: 3, fill: color });
  if (kind === 'band' || kind === 'bars' || kind === 'contours') {
    const opacity = layer.kind === 'bars' ? (layer.opacity ?? 1) : 0.35;
    return createSvgElement('rect', { x, y: y - 5, width: 16, height: 10, fill: color, opacity });
  }
  const dashed = kind === 'dashes' || kind === 'horizontal' ? '4 2' : 'none';
  return createSvgElement('path', { d: `M${x},${y}h16`, stroke: color, 'stroke-width': 2, 'stroke-dasharray': dashed });
}

/** The legend is part of the drawing, so that a saved figure has it too. */
function createLegend(layers: Layer[], width: number): { legend: SVGElement; height: number } {
  const legend = createSvgElement('g', { 'text-anchor': 'start' });
  const entries = new Map(layers.filter(({ hideInLegend }) => !hideInLegend).map((layer) => [layer.name, layer]));
  if (layers.length < 2) return { legend, height: 0 };
  let [x, y] = [margin.left, legendLineHeight / 2];
  for (const layer of entries.values()) {
    const entryWidth = 38 + 6.4 * layer.name.length;
    if (x > margin.left && x + entryWidth > width) [x, y] = [margin.left, y + legendLineHeight];
    legend.append(createSwatch(layer, x, y), createSvgElement('text', { x: x + 21, y: y + 4 }, layer.name));
    x += entryWidth;
  }
  return { legend, height: y + legendLineHeight / 2 };
}

function formatTick(value: number): string {
  const rounded = Number(value.toPrecision(10));
  const size = Math.abs(rounded);
  return (size !== 0 && (size < 1e-4 || size >= 1e5) ? rounded.toExponential() : String(rounded)).replace('-', '−');
}

/** Multiples of 1, 2 and 5 where they fit, and otherwise powers of ten. */
function computeLogTicks(layers: Layer[], side: 'x' | 'y', domain: Axis['domain'], maxCount: number): number[] {
  let [low, high] = domain ?? [Infinity, 0];
  for (const values of domain ? [] : layers.flatMap((layer) => getLayerValues(layer, side))) {
    for (let index = 0; index < values.length; index++) {
      const value = values[index] as number;
      if (value > 0 && value < low) low = value;
      if (value > high) high = value;
    }
  }
  const first = Math.floor(Math.log10(low));
  const powers = Array.from({ length: Math.log10(high) - first + 1 }, (_, index) => 10 ** (first + index));
  const inRange = (tick: number) => tick >= low && tick <= high;
  const fine = powers.flatMap((power) => [power, 2 * power, 5 * power]).filter(inRange);
  if (fine.length <= 2 * maxCount) return fine;
  return powers.filter(inRange).filter((_, index) => index % Math.ceil(powers.length / (2 * maxCount)) === 0);
}

function createScale({ log, reverse = false, zero = false, domain }: Axis, nice: boolean): ScaleOptions {
  return log
    ? { type: 'log', reverse, domain, inset: 4 }
    : { type: 'linear', reverse, domain, zero, nice: nice && !domain };
}

export function drawChart(chart: Chart, { width, height, title }: ChartFrame): SVGElement {
  const { x, y, layers } = chart;
  const { legend, height: legendHeight } = createLegend(layers, width);
  const getTicks = (side: 'x' | 'y', count: number) =>
    chart[side].log ? computeLogTicks(layers, side, chart[side].domain, count) : count;
  const [xTicks, yTicks] = [getTicks('x', width / 100), getTicks('y', height / 55)];
  const axis = { text: formatTick, labelAnchor: 'center', labelArrow: false } as const;
  const svg = plot({
    width,
    height,
    marginLeft: margin.left,
    marginRight: margin.right,
    marginBottom: margin.bottom,
    marginTop: margin.top + legendHeight,
    // The insets keep a marker at the end of the x axis, or a rate of 0, off the axes.
    x: { ...(layers.some(({ kind }) => kind === 'bars') && { inset: 6 }), ...createScale(x, false) },
    y: { ...(y.domain?.[0] === 0 && { insetBottom: 3 }), ...createScale(y, true) },
    marks: [
      gridY({ ticks: yTicks }),
      axisX({ ...axis, ticks: xTicks, label: x.label, labelOffset: margin.bottom - 6 }),
      axisY({ ...axis, ticks: yTicks, label: y.label }),
      frame({ anchor: 'bottom' }),
      frame({ anchor: 'left' }),
      ...layers.map((layer) => createMark(layer, chart)),
    ],
  }) as SVGElement;
  // The page's policy allows no inline style, and a figure is one image to a screen reader.
  svg.querySelector('style')?.remove();
  for (const group of svg.querySelectorAll('[aria-label]')) group.removeAttribute('aria-label');
  svg.append(legend);
  svg.setAttribute('font-size', '12');
  svg.setAttribute('role', 'img');
  svg.setAttribute('aria-label', `${title}: ${y.label} against ${x.label}`);
  return svg;
}
