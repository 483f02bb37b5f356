import { signal } from '@preact/signals';
import { useEffect, useRef } from 'preact/hooks';
import { useWidth } from '../components/hooks.js';
import { formatCount } from '../format.js';
import { type Camera, createFullCamera, fitCameraToNode, panCamera, revealNode, zoomCamera } from './camera.js';
import { computeFrame, findNodeAtPoint, padding, type Scene } from './drawing.js';
import { getEntry, type Layout } from './layout.js';
import { type Highlights, paintTree } from './paint.js';

const darkSchemeQuery = matchMedia('(prefers-color-scheme: dark)');
const isDarkScheme = signal(darkSchemeQuery.matches);
darkSchemeQuery.addEventListener('change', () => {
  isDarkScheme.value = darkSchemeQuery.matches;
});

/** Up to this many tips, the canvas is tall enough to label them all. */
const maxExpandedTipCount = 160;
const labelledRowHeight = 14;

function computeHeight({ tree: { tipCount } }: Layout, width: number): number {
  const defaultHeight = width < 520 ? 420 : 520;
  if (tipCount > maxExpandedTipCount) return defaultHeight;
  return Math.max(defaultHeight, tipCount * labelledRowHeight + padding.top + padding.axis + padding.legend);
}

/** Returns the node that an arrow key selects: the parent, the first child, or an adjacent sibling. */
function findNeighbor({ tree, end }: Layout, node: number, key: string): number {
  const parent = getEntry(tree.parents, node);
  if (key === 'ArrowLeft') return Math.max(parent, 0);
  if (key === 'ArrowRight') return tree.isTip(node) ? node : node + 1;
  if (node === 0) return node;
  if (key === 'ArrowDown') return getEntry(end, node) < getEntry(end, parent) ? getEntry(end, node) : node;
  let sibling = parent + 1;
  while (sibling < node && getEntry(end, sibling) < node) sibling = getEntry(end, sibling);
  return sibling;
}

interface CanvasProps extends Omit<Scene, 'width' | 'height'>, Highlights {
  title: string;
  onCamera(camera: Camera): void;
  onSelect(node: number | undefined): void;
}

export function TreeCanvas({ title, selected, matches, onCamera, onSelect, ...content }: CanvasProps) {
  const { layout, camera } = content;
  const [container, width] = useWidth();
  const canvas = useRef<HTMLCanvasElement>(null);
  const drag = useRef<{ startY: number; camera: Camera; hasMoved: boolean } | undefined>(undefined);
  const height = computeHeight(layout, width);
  const scene: Scene = { ...content, width, height };
  const isZoomed = camera.rows < layout.tree.tipCount;
  // Reading the signal repaints the canvas when the theme changes.
  isDarkScheme.value;
  useEffect(() => {
    if (canvas.current && width) paintTree(canvas.current, scene, { selected, matches });
  });

  const zoom = (factor: number, anchor?: number) => onCamera(zoomCamera(layout, camera, factor, anchor));
  const moveSelection = (key: string) => {
    const node = selected === undefined ? 0 : findNeighbor(layout, selected, key);
    onSelect(node);
    onCamera(revealNode(layout, camera, node));
  };
  const zoomToSelection = () => selected !== undefined && onCamera(fitCameraToNode(layout, selected));
  const keyActions: Record<string, () => void> = {
    '+': () => zoom(2),
    '=': () => zoom(2),
    '-': () => zoom(0.5),
    Home: () => onCamera(createFullCamera(layout)),
    PageUp: () => onCamera(panCamera(layout, camera, -0.8)),
    PageDown: () => onCamera(panCamera(layout, camera, 0.8)),
    Enter: zoomToSelection,
    Escape: () => onSelect(undefined),
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const action = event.key.startsWith('Arrow') ? () => moveSelection(event.key) : keyActions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
  const onWheel = (event: WheelEvent) => {
    const isZoomGesture = event.ctrlKey || event.metaKey;
    if (!isZoomGesture && !isZoomed) return;
    event.preventDefault();
    if (isZoomGesture) zoom(Math.exp(-Math.min(Math.max(event.deltaY, -40), 40) / 100), event.offsetY / height);
    else onCamera(panCamera(layout, camera, event.deltaY / height));
  };
  const onPointerMove = ({ clientY, buttons }: PointerEvent) => {
    const state = drag.current;
    if (!state || !buttons || (!state.hasMoved && Math.abs(clientY - state.startY) < 4)) return;
    state.hasMoved = true;
    onCamera(panCamera(layout, state.camera, (state.startY - clientY) / computeFrame(scene).bottom));
  };

  return (
    <div ref={container}>
      {/* biome-ignore lint/a11y/noInteractiveElementToNoninteractiveRole: the role passes the arrow keys to the page */}
      <canvas
        ref={canvas}
        class={isZoomed ? 'zoomed' : undefined}
        style={{ height: `${height}px` }}
        role="application"
        tabIndex={0}
        aria-label={`${title}, ${formatCount(layout.tree.tipCount, 'tip')}. Arrow keys choose a clade, and Enter zooms to it.`}
        onKeyDown={onKeyDown}
        onWheel={onWheel}
        onPointerDown={({ clientY, currentTarget, pointerId }) => {
          drag.current = { startY: clientY, camera, hasMoved: false };
          currentTarget.setPointerCapture(pointerId);
        }}
        onPointerMove={onPointerMove}
        onClick={({ offsetX, offsetY }) => {
          if (!drag.current?.hasMoved) onSelect(findNodeAtPoint(scene, computeFrame(scene), offsetX, offsetY));
        }}
        onDblClick={zoomToSelection}
      />
    </div>
  );
}
