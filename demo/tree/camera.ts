import { getEntry, type Layout } from './layout.js';

/** The part of the tree in view: a range of rows and a range of depths. */
export interface Camera {
  top: number;
  rows: number;
  left: number;
  right: number;
}

const minRowCount = 6;

/** Returns the depth at which the view of a clade must start to show its age bar, up to twice the clade's age. */
function getStartDepth({ depth, maxDepth, ageIntervals }: Layout, node: number): number {
  const upper = ageIntervals?.[node]?.[1];
  if (upper === undefined) return getEntry(depth, node);
  const height = getEntry(maxDepth, 0);
  const age = height - getEntry(depth, node);
  return height - (upper === Infinity ? 1.1 * age : Math.min(upper, 2 * age));
}

export const createFullCamera = (layout: Layout): Camera => ({
  top: 0,
  rows: layout.tree.tipCount,
  left: getStartDepth(layout, 0),
  right: getEntry(layout.maxDepth, 0),
});

function clampCamera({ tree }: Layout, camera: Camera): Camera {
  return { ...camera, top: Math.min(Math.max(camera.top, 0), tree.tipCount - camera.rows) };
}

function centerCamera(layout: Layout, camera: Camera, row: number, requestedRows: number, anchor = 0.5): Camera {
  const rows = Math.min(Math.max(requestedRows, minRowCount), layout.tree.tipCount);
  return clampCamera(layout, { ...camera, rows, top: row - rows * anchor });
}

/** `anchor` is the vertical position that stays fixed, as a fraction of the view. */
export function zoomCamera(layout: Layout, camera: Camera, factor: number, anchor = 0.5): Camera {
  const depths = factor < 1 ? createFullCamera(layout) : camera;
  return centerCamera(layout, depths, camera.top + camera.rows * anchor, camera.rows / factor, anchor);
}

/** Scrolls by `fraction` of the view. */
export function panCamera(layout: Layout, camera: Camera, fraction: number): Camera {
  return clampCamera(layout, { ...camera, top: camera.top + camera.rows * fraction });
}

const contextRowCount = 30;

/** Fills the view with a clade, or with `contextRowCount` rows around a tip. */
export function fitCameraToNode(layout: Layout, node: number): Camera {
  const tips = getEntry(layout.tips, node);
  const middle = getEntry(layout.firstRow, node) + tips / 2;
  if (tips === 1) return centerCamera(layout, createFullCamera(layout), middle, contextRowCount);
  const [from, to] = [getStartDepth(layout, node), getEntry(layout.maxDepth, node)];
  const depths = to > from ? { left: Math.max(from - (to - from) / 20, getStartDepth(layout, 0)), right: to } : {};
  return centerCamera(layout, { ...createFullCamera(layout), ...depths }, middle, tips);
}

/** Moves only if the node is out of view. */
export function revealNode(layout: Layout, camera: Camera, node: number): Camera {
  const [row, depth] = [getEntry(layout.row, node) + 0.5, getEntry(layout.depth, node)];
  const inView = row >= camera.top && row <= camera.top + camera.rows && depth >= camera.left && depth <= camera.right;
  return inView ? camera : centerCamera(layout, createFullCamera(layout), row, camera.rows);
}
