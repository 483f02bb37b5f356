import type { Tree } from 'cladence';
import type { ComponentChildren } from 'preact';
import { useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { DownloadButton } from '../components/card.js';
import { useAsyncValue, useIsReport } from '../components/hooks.js';
import { downloadSvg } from '../export/files.js';
import { formatInteger, type Interval } from '../format.js';
import { createFullCamera, fitCameraToNode, zoomCamera } from './camera.js';
import { TreeCanvas } from './canvas.js';
import type { Coloring } from './drawing.js';
import { computeLayout, findCommonAncestor, findNodes, type Layout } from './layout.js';
import { createTreeSvg } from './svg.js';

interface ViewerProps {
  title: string;
  tree: Tree;
  dated: boolean;
  coloring?: Coloring | undefined;
  ageIntervals?: readonly Interval[] | undefined;
  calibratedNodes?: readonly number[] | undefined;
  /** Renders the bar above the tree for the selected node. */
  children(layout: Layout, selected: number | undefined): ComponentChildren;
}

type ReadyProps = ViewerProps & { layout: Layout };

/** State that is reset to `initial` whenever `layout` changes. */
function useLayoutState<Value>(layout: Layout, initial: Value): [Value, (value: Value) => void] {
  const [state, setState] = useState({ layout, value: initial });
  return [state.layout === layout ? state.value : initial, (value) => setState({ layout, value })];
}

/** Keeps the previous tree on display until the layout of the next is ready. */
export function TreeViewer(props: ViewerProps) {
  const { value: layout, error } = useAsyncValue(
    () => computeLayout(props.tree, props.ageIntervals),
    [props.tree, props.ageIntervals],
  );
  const readyProps = useRef<ReadyProps>(null);
  if (layout) readyProps.current = { ...props, layout };
  const Viewer = useIsReport() ? StaticViewer : InteractiveViewer;
  return (
    <div class="viewer" aria-busy={!layout && !error}>
      {readyProps.current ? <Viewer {...readyProps.current} /> : <p class="quiet">{error ?? 'Drawing…'}</p>}
    </div>
  );
}

function StaticViewer({ title, layout, dated, coloring, calibratedNodes }: ReadyProps) {
  const container = useRef<HTMLDivElement>(null);
  const { value: svg, error } = useAsyncValue(
    () =>
      createTreeSvg({ layout, dated, coloring, calibratedNodes }, { maxLabelledTipCount: 100, unlabelledHeight: 800 }),
    [layout],
  );
  const [isMounted, setMounted] = useState(false);
  useEffect(() => {
    if (!svg) return;
    container.current?.replaceChildren(svg);
    setMounted(true);
  }, [svg]);
  return <div ref={container} role="img" aria-label={title} aria-busy={!isMounted && !error} />;
}

function InteractiveViewer({ title, layout, dated, coloring, calibratedNodes, children }: ReadyProps) {
  const [selected, setSelected] = useLayoutState<number | undefined>(layout, undefined);
  const [camera, setCamera] = useLayoutState(layout, createFullCamera(layout));
  const [query, setQuery] = useState('');
  const { nodes: matches, bestNodes } = useMemo(() => findNodes(layout.tree, query), [layout, query]);
  const showNode = (node: number | undefined) => {
    if (node === undefined) return;
    setSelected(node);
    setCamera(fitCameraToNode(layout, node));
  };
  const showNextMatch = () => showNode(matches[(matches.indexOf(selected ?? -1) + 1) % matches.length]);
  const download = async () => downloadSvg(title, await createTreeSvg({ layout, dated, coloring, calibratedNodes }));
  return (
    <>
      <div class="viewer-controls">
        <div class="toolbar">
          <input
            type="search"
            aria-label="Find a tip or clade"
            placeholder="Find a tip or clade"
            value={query}
            onInput={({ currentTarget }) => setQuery(currentTarget.value)}
            onKeyDown={({ key }) => key === 'Enter' && showNextMatch()}
          />
          <output class="quiet">{query.trim() && `${formatInteger(matches.length)} found`}</output>
          {matches.length > 0 && (
            <button type="button" class="small" onClick={showNextMatch}>
              Show next
            </button>
          )}
          {bestNodes.length > 1 && (
            <button type="button" class="small" onClick={() => showNode(findCommonAncestor(layout, bestNodes))}>
              Clade of {formatInteger(bestNodes.length)} matches
            </button>
          )}
          <div class="actions">
            <button
              type="button"
              class="small"
              aria-label="Zoom in"
              onClick={() => setCamera(zoomCamera(layout, camera, 2))}
            >
              +
            </button>
            <button
              type="button"
              class="small"
              aria-label="Zoom out"
              onClick={() => setCamera(zoomCamera(layout, camera, 0.5))}
            >
              −
            </button>
            <button type="button" class="small" onClick={() => setCamera(createFullCamera(layout))}>
              Whole tree
            </button>
            <DownloadButton format="SVG" subject={title} onClick={download} />
          </div>
        </div>
        <div class="selection">{children(layout, selected)}</div>
      </div>
      <TreeCanvas
        {...{ title, layout, camera, dated, coloring, calibratedNodes, selected, matches }}
        onCamera={setCamera}
        onSelect={setSelected}
      />
    </>
  );
}
