import { createSvgElement } from '../export/files.js';
import { yieldToEventLoop } from '../scheduling.js';
import { createFullCamera } from './camera.js';
import {
  computeFrame,
  drawBranches,
  drawScales,
  estimateLabelWidth,
  maxLabelFraction,
  padding,
  type Renderer,
  type Scene,
} from './drawing.js';
import { drawAgeBars, drawCalibrations } from './node-marks.js';

const rowHeight = 12;

/** Draws the whole tree. Above `maxLabelledTipCount` tips it has no labels, and is `unlabelledHeight` high. */
export async function createTreeSvg(
  content: Omit<Scene, 'camera' | 'width' | 'height'>,
  { maxLabelledTipCount = 5000, unlabelledHeight = 2400 } = {},
): Promise<SVGElement> {
  const { layout, coloring } = content;
  const { tipCount } = layout.tree;
  const labelled = tipCount <= maxLabelledTipCount;
  const width = Math.max(800, labelled ? Math.ceil(estimateLabelWidth(layout, rowHeight) / maxLabelFraction) + 20 : 0);
  const height = (labelled ? tipCount * rowHeight : unlabelledHeight) + padding.top + padding.axis + padding.legend;
  const scene = { ...content, camera: createFullCamera(layout), width, height };
  const svg = createSvgElement('svg', { width, height, viewBox: `0 0 ${width} ${height}` });
  const paths = new Map<string, string>();
  const fills = new Map<string, { fill: string; opacity: number; d: string }>();
  const texts: [attributes: Record<string, string | number>, text: string][] = [];
  const roundCoordinate = (value: number) => Math.round(100 * value) / 100;
  const renderer: Renderer = {
    line(x1, y1, x2, y2, color = 'black') {
      paths.set(
        color,
        `${paths.get(color) ?? ''}M${roundCoordinate(x1)},${roundCoordinate(y1)}L${roundCoordinate(x2)},${roundCoordinate(y2)}`,
      );
    },
    polygon(points, fill, opacity) {
      const key = `${fill} ${opacity}`;
      const shape = fills.get(key) ?? { fill, opacity, d: '' };
      fills.set(key, shape);
      shape.d += `M${points.map((point) => point.map(roundCoordinate)).join('L')}Z`;
    },
    text(text, x, y, size, align) {
      const position = { x: roundCoordinate(x), y: roundCoordinate(y + 0.33 * size) };
      texts.push([{ ...position, 'font-size': Math.min(size, 11), 'text-anchor': align }, text]);
    },
  };
  const frame = computeFrame(scene);
  drawAgeBars(renderer, scene, frame);
  drawBranches(renderer, scene, frame);
  drawCalibrations(renderer, scene, frame);
  drawScales(renderer, scene, frame);
  for (const [index, [attributes, text]] of texts.entries()) {
    if (index % 1000 === 0) await yieldToEventLoop();
    svg.append(createSvgElement('text', attributes, text));
  }
  const line = { fill: 'none', 'stroke-linecap': 'square', 'stroke-width': coloring ? 1.5 : 1 };
  for (const [stroke, d] of paths) svg.append(createSvgElement('path', { d, stroke, ...line }));
  for (const shape of fills.values()) svg.append(createSvgElement('path', shape));
  return svg;
}
