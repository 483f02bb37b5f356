import { yieldToEventLoop } from '../scheduling.js';
import type { Chart } from './chart.js';
import type { ChartFrame } from './draw.js';

const blankChart: Chart = {
  x: { label: '' },
  y: { label: '' },
  layers: [{ kind: 'line', name: '', color: 'fit', x: [0, 1], y: [0, 1] }],
};

/** Draws a blank chart first, so that compiling the plotting code and drawing a large chart are separate tasks. */
async function loadDrawing() {
  const { drawChart } = await import('./draw.js');
  await yieldToEventLoop();
  drawChart(blankChart, { width: 200, height: 200, title: '' });
  return drawChart;
}

let drawingRequest: ReturnType<typeof loadDrawing> | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Draws one chart per task, so that a view of many stays responsive. Resolves to `undefined` if `signal` is aborted first. */
export function enqueueChart(chart: Chart, frame: ChartFrame, signal?: AbortSignal): Promise<SVGElement | undefined> {
  const drawing = queue.then(async () => {
    drawingRequest ??= loadDrawing();
    const drawChart = await drawingRequest;
    await yieldToEventLoop();
    return signal?.aborted ? undefined : drawChart(chart, frame);
  });
  // The caller handles a rejection, which must not stop the queue.
  queue = drawing.catch(() => {});
  return drawing;
}
