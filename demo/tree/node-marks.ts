// Draws the marks of a dated tree: a bar for each age interval, and a diamond for each calibration.
import type { Frame, Renderer, Scene } from './drawing.js';
import { getEntry } from './layout.js';

const barColor = '#2f8fdd';
const barOpacity = 0.45;
const calibrationColor = '#d9730d';
const diamondRadius = 5.5;
const arrowLength = 8;
/** In pixels. A smaller clade gets no bar until it is zoomed to. */
const minCladeHeight = 5;

/** A bar that continues past the left edge, as one with no upper bound does, ends in an arrowhead. */
export function drawAgeBars(renderer: Renderer, { layout, camera }: Scene, { x, y, rowHeight, bottom }: Frame): void {
  const { ageIntervals, maxDepth, row, tips } = layout;
  if (!ageIntervals) return;
  const height = getEntry(maxDepth, 0);
  const edge = x(camera.left);
  const halfHeight = Math.min(Math.max(0.25 * rowHeight, 1.5), 3.5);
  const usedPixelRows = new Set<number>();
  for (const [node, [lower, upper]] of ageIntervals.entries()) {
    const [tipCount, middle] = [getEntry(tips, node), y(getEntry(row, node))];
    if (tipCount === 1 || tipCount * rowHeight < minCladeHeight || middle < 0 || middle > bottom) continue;
    if (rowHeight < 1 && usedPixelRows.has(Math.round(middle))) continue;
    usedPixelRows.add(Math.round(middle));
    const [start, right] = [x(height - upper), x(height - lower)];
    if (right < edge) continue;
    const left = Math.max(start, edge);
    const [top, base] = [middle - halfHeight, middle + halfHeight];
    renderer.polygon(
      [
        [left, top],
        [right, top],
        [right, base],
        [left, base],
      ],
      barColor,
      barOpacity,
    );
    if (start < edge - 0.5)
      renderer.polygon(
        [
          [left - arrowLength, middle],
          [left, top - 2],
          [left, base + 2],
        ],
        barColor,
        1,
      );
  }
}

export function drawCalibrations(renderer: Renderer, { layout, calibratedNodes = [] }: Scene, frame: Frame): void {
  for (const node of calibratedNodes) {
    const [x, y] = [frame.x(getEntry(layout.depth, node)), frame.y(getEntry(layout.row, node))];
    renderer.polygon(
      [
        [x - diamondRadius, y],
        [x, y - diamondRadius],
        [x + diamondRadius, y],
        [x, y + diamondRadius],
      ],
      calibrationColor,
      1,
    );
  }
}
