import { computeFrame, drawBranches, drawScales, type Renderer, type Scene } from './drawing.js';
import { getEntry } from './layout.js';
import { drawAgeBars, drawCalibrations } from './node-marks.js';

export interface Highlights {
  selected: number | undefined;
  matches: readonly number[];
}

export function paintTree(canvas: HTMLCanvasElement, scene: Scene, { selected, matches }: Highlights): void {
  const { layout, width, height } = scene;
  const context = canvas.getContext('2d');
  if (!context) return;
  const scale = devicePixelRatio;
  canvas.width = Math.round(width * scale);
  canvas.height = Math.round(height * scale);
  context.scale(scale, scale);
  const style = getComputedStyle(canvas);
  const [textColor, font] = [style.color, style.fontFamily];
  context.strokeStyle = style.backgroundColor;
  context.lineWidth = 4;
  context.lineJoin = 'round';
  const frame = computeFrame(scene);
  const weight = (scene.coloring && frame.rowHeight > 3 ? 2 : 1) * (Math.max(Math.round(scale * 0.8), 1) / scale);
  const snapToPixel = (value: number) => Math.round(value * scale) / scale;
  let currentFill = '';
  const setFill = (color: string) => {
    if (color !== currentFill) context.fillStyle = color;
    currentFill = color;
  };
  const renderer: Renderer = {
    line(x1, y1, x2, y2, color = textColor) {
      setFill(color);
      context.fillRect(
        snapToPixel(x1),
        snapToPixel(y1),
        snapToPixel(x2) - snapToPixel(x1) + weight,
        snapToPixel(y2) - snapToPixel(y1) + weight,
      );
    },
    polygon(points, color, opacity) {
      setFill(color);
      context.beginPath();
      for (const [x, y] of points) context.lineTo(x + weight / 2, y + weight / 2);
      context.globalAlpha = opacity;
      context.fill();
      context.globalAlpha = 1;
    },
    text(text, x, y, size, align, maxWidth) {
      setFill(textColor);
      context.font = `${size}px ${font}`;
      context.textAlign = align === 'middle' ? 'center' : 'left';
      context.textBaseline = 'middle';
      // A halo keeps the number of a shift legible over dense branches.
      if (align === 'middle') context.strokeText(text, x, y + 1, maxWidth);
      context.fillText(text, x, y + 1, maxWidth);
    },
  };

  context.save();
  context.beginPath();
  context.rect(0, 0, width, frame.bottom);
  context.clip();
  if (selected !== undefined) {
    const [left, top] = [
      frame.x(getEntry(layout.depth, selected)) - 5,
      frame.y(getEntry(layout.firstRow, selected) - 0.5),
    ];
    setFill(style.getPropertyValue('--selection'));
    context.fillRect(left, top, width - left, Math.max(getEntry(layout.tips, selected) * frame.rowHeight, 3));
  }
  drawAgeBars(renderer, scene, frame);
  drawBranches(renderer, scene, frame);
  drawCalibrations(renderer, scene, frame);
  setFill(style.getPropertyValue('--found'));
  let lastMarkY = NaN;
  for (const node of matches) {
    const yPosition = Math.round(frame.y(getEntry(layout.row, node)));
    if (yPosition !== lastMarkY && yPosition >= 0 && yPosition <= frame.bottom)
      context.fillRect(width - 9, yPosition - 1, 8, 3);
    lastMarkY = yPosition;
  }
  context.restore();
  currentFill = '';
  drawScales(renderer, scene, frame);
}
