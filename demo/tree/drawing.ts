// Draws a tree through a `Renderer`, so that the canvas and the SVG file share one implementation.
import { formatNumber } from '../format.js';
import type { Camera } from './camera.js';
import { getEntry, type Layout } from './layout.js';

export interface Renderer {
  /** A horizontal or vertical line. Without a color, it takes that of the text. */
  line(x1: number, y1: number, x2: number, y2: number, color?: string): void;
  polygon(points: readonly (readonly [x: number, y: number])[], color: string, opacity: number): void;
  text(text: string, x: number, y: number, size: number, align: 'start' | 'middle', maxWidth?: number): void;
}

export interface Coloring {
  getColor(node: number): string;
  /** The legend's title and its classes, in order. */
  label: string;
  classes: { color: string; label: string }[];
  /** The branch above each of these nodes is marked, and numbered from 1. */
  shiftNodes?: readonly number[];
}

export interface Scene {
  layout: Layout;
  camera: Camera;
  width: number;
  height: number;
  /** Whether the axis counts back from the tips. */
  dated: boolean;
  coloring?: Coloring | undefined;
  /** Each is marked with a diamond. */
  calibratedNodes?: readonly number[] | undefined;
}

/** The scene's scales, in pixels. */
export interface Frame {
  x(depth: number): number;
  y(row: number): number;
  rowHeight: number;
  /** 0 where rows are too close for labels. */
  labelSize: number;
  bottom: number;
}

export const padding = { top: 6, left: 14, right: 14, axis: 40, legend: 38 };
const minLabelSize = 8;
const maxLabelSize = 13;
const labelGap = 5;
const axisTitleHalfWidth = 70;
/** Of the width. */
export const maxLabelFraction = 0.6;

export const estimateLabelWidth = (layout: Layout, size: number) => 0.58 * size * Math.min(layout.maxLabelLength, 300);

/** Long labels get a smaller font, and are then condensed, so that none is clipped. */
function computeLabelSize(layout: Layout, rowHeight: number, width: number): number {
  const fittingSize = (maxLabelFraction * width) / estimateLabelWidth(layout, 1);
  return Math.max(Math.min(0.85 * rowHeight, maxLabelSize, fittingSize), minLabelSize);
}

export function computeFrame({ layout, camera, width, height, coloring }: Scene): Frame {
  const bottom = height - (layout.hasLengths ? padding.axis : padding.top) - (coloring ? padding.legend : 0);
  const rowHeight = (bottom - padding.top) / camera.rows;
  const labelSize = rowHeight < minLabelSize ? 0 : computeLabelSize(layout, rowHeight, width);
  const labelWidth = labelSize && Math.min(labelGap + estimateLabelWidth(layout, labelSize), maxLabelFraction * width);
  const perDepth = (width - padding.left - padding.right - labelWidth) / (camera.right - camera.left);
  return {
    x: (depth) => padding.left + (depth - camera.left) * perDepth,
    y: (row) => padding.top + (row + 0.5 - camera.top) * rowHeight,
    rowHeight,
    labelSize,
    bottom,
  };
}

/** Draws what is in view, and each pixel about once, so that the cost hardly grows with the tree. */
export function drawBranches(renderer: Renderer, { layout, camera, coloring, width }: Scene, frame: Frame): void {
  const { tree, depth, maxDepth, row, firstRow, tips, lastChild, end } = layout;
  const { x, y, rowHeight, labelSize } = frame;
  const pixels = Math.ceil(frame.bottom) + 1;
  const [coveredStart, coveredEnd] = [
    new Float64Array(pixels).fill(Infinity),
    new Float64Array(pixels).fill(-Infinity),
  ];
  const drawHorizontal = (from: number, to: number, yPosition: number, node: number) => {
    const pixel = Math.round(yPosition);
    if (pixel < 0 || pixel >= pixels) return;
    const previousStart = getEntry(coveredStart, pixel);
    const previousEnd = getEntry(coveredEnd, pixel);
    if (rowHeight < 1 && from > previousStart - 0.5 && to < previousEnd + 0.5) return;
    const touches = from <= previousEnd + 0.5 && to >= previousStart - 0.5;
    coveredStart[pixel] = touches ? Math.min(from, previousStart) : from;
    coveredEnd[pixel] = touches ? Math.max(to, previousEnd) : to;
    renderer.line(from, yPosition, to, yPosition, coloring?.getColor(node));
  };
  for (let node = 0; node < depth.length;) {
    const first = getEntry(firstRow, node);
    if (first > camera.top + camera.rows) break;
    const size = getEntry(tips, node);
    if (first + size < camera.top) {
      node = getEntry(end, node);
      continue;
    }
    const nodeX = x(getEntry(depth, node));
    const yPosition = y(getEntry(row, node));
    const start = node === 0 ? nodeX - 6 : x(getEntry(depth, getEntry(tree.parents, node)));
    const last = getEntry(lastChild, node);
    if (last === 0 || size * rowHeight < 1) {
      drawHorizontal(start, x(getEntry(maxDepth, node)), yPosition, node);
      if (labelSize)
        renderer.text(
          tree.labels[node] ?? '',
          nodeX + labelGap,
          yPosition,
          labelSize,
          'start',
          width - nodeX - 2 * labelGap,
        );
      node = getEntry(end, node);
      continue;
    }
    drawHorizontal(start, nodeX, yPosition, node);
    const upper = y(getEntry(row, node + 1));
    const lower = y(getEntry(row, last));
    const isInView = lower >= -1 && upper <= pixels;
    if (isInView && Math.round(upper) !== Math.round(lower))
      renderer.line(nodeX, upper, nodeX, lower, coloring?.getColor(node));
    node++;
  }
}

export function computeTicks(from: number, to: number, maxCount: number): number[] {
  const power = 10 ** Math.floor(Math.log10((to - from) / maxCount));
  const step = power * ([1, 2, 5].find((factor) => (to - from) / (power * factor) <= maxCount) ?? 10);
  // The tips of a dated clade may fall just short of the present, which still needs its tick.
  const first = Math.ceil(from / step - 0.01);
  const count = Math.floor(to / step + 1e-9) - first + 1;
  return Array.from({ length: count }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}

const markRadius = 4;

function drawSquare(renderer: Renderer, x: number, y: number): void {
  for (let offset = -markRadius; offset <= markRadius; offset++)
    renderer.line(x - markRadius, y + offset, x + markRadius, y + offset);
}

function drawShiftMarks(
  renderer: Renderer,
  { tree, depth, row }: Layout,
  nodes: readonly number[],
  frame: Frame,
): void {
  for (const [index, node] of nodes.entries()) {
    const parent = node === 0 ? node : getEntry(tree.parents, node);
    const [x, y] = [frame.x((getEntry(depth, parent) + getEntry(depth, node)) / 2), frame.y(getEntry(row, node))];
    if (y < 0 || y > frame.bottom) continue;
    drawSquare(renderer, x, y);
    renderer.text(String(index + 1), x, y < 20 ? y + 13 : y - 12, 11, 'middle');
  }
}

export function drawScales(
  renderer: Renderer,
  { layout, camera, dated, coloring, width, height }: Scene,
  frame: Frame,
): void {
  if (layout.hasLengths) {
    const yPosition = frame.bottom + 4;
    const [left, right] = [frame.x(camera.left), frame.x(camera.right)];
    const toAxisValue = (value: number) => (dated ? getEntry(layout.maxDepth, 0) - value : value);
    const [from, to] = [toAxisValue(camera.left), toAxisValue(camera.right)];
    renderer.line(left, yPosition, right, yPosition);
    for (const tick of computeTicks(Math.min(from, to), Math.max(from, to), Math.max((right - left) / 70, 2))) {
      const x = frame.x(toAxisValue(tick));
      renderer.line(x, yPosition, x, yPosition + 4);
      renderer.text(tick < 1e-4 ? formatNumber(tick, 2) : String(tick), x, yPosition + 12, 11, 'middle');
    }
    renderer.text(
      dated ? 'Time before the present' : 'Distance from the root',
      Math.max((left + right) / 2, axisTitleHalfWidth),
      yPosition + 27,
      11,
      'middle',
    );
  }
  if (!coloring) return;
  const legendStart = padding.left + 12 + 6 * Math.max(coloring.label.length, 7);
  const classWidth = Math.max(44, ...coloring.classes.map(({ label }) => 10 + 6 * label.length));
  const step = Math.min(classWidth, (width - legendStart - padding.right) / coloring.classes.length);
  const yPosition = height - padding.legend + 12;
  renderer.text(coloring.label, padding.left, yPosition + 2, 11, 'start');
  if (coloring.shiftNodes?.length) {
    drawShiftMarks(renderer, layout, coloring.shiftNodes, frame);
    drawSquare(renderer, padding.left + markRadius, yPosition + 16);
    renderer.text('Shift', padding.left + 3 * markRadius + 1, yPosition + 16, 11, 'start');
  }
  coloring.classes.forEach(({ color, label }, index) => {
    const x = legendStart + index * step;
    for (let offset = -2; offset < 6; offset++)
      renderer.line(x, yPosition + offset, x + step - 1, yPosition + offset, color);
    renderer.text(label, x + step / 2, yPosition + 16, 11, 'middle', step);
  });
}

/** The node whose branch is nearest to a point, or the tip whose label is there. */
export function findNodeAtPoint(
  { layout }: Scene,
  { x, y, labelSize }: Frame,
  px: number,
  py: number,
): number | undefined {
  const { tree, depth, row, lastChild } = layout;
  let nearest: number | undefined;
  let minDistance = 14;
  for (let node = 0; node < depth.length; node++) {
    const last = getEntry(lastChild, node);
    const nodeX = x(getEntry(depth, node));
    const start = node === 0 ? nodeX - 6 : x(getEntry(depth, getEntry(tree.parents, node)));
    const stop = last === 0 && labelSize ? Infinity : nodeX;
    let distance = Math.max(start - px, px - stop, 0) + Math.abs(y(getEntry(row, node)) - py);
    if (last !== 0) {
      const beyond = Math.max(y(getEntry(row, node + 1)) - py, py - y(getEntry(row, last)), 0);
      distance = Math.min(distance, Math.abs(nodeX - px) + beyond);
    }
    // Of branches that share a pixel, the first is the largest clade.
    if (distance < minDistance - 0.5) [nearest, minDistance] = [node, distance];
  }
  return nearest;
}
