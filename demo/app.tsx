import type { ComponentChildren } from 'preact';
import { useEffect, useErrorBoundary, useRef } from 'preact/hooks';
import { listDatasetWarnings } from './analysis/dataset.js';
import { openCount } from './analysis/open.js';
import { currentAnalysis, generation, history, stepHistory } from './analysis/store.js';
import type { Dataset } from './analysis/types.js';
import { Warnings } from './components/card.js';
import { Dock } from './components/dock.js';
import { capitalize, formatCount, getErrorMessage } from './format.js';
import { ExplanationDialog } from './help/term.js';
import icon from './icon.svg';
import { findView, views } from './views/registry.js';
import { navigateTo, route } from './views/route.js';
import { StorageStatus, StorageWarning } from './views/storage.js';
import { useWindowEvents } from './views/window-events.js';

/** Contains a rendering error in one view, so that the rest of the page and the user's work remain. */
function ErrorBoundary({ children }: { children: ComponentChildren }) {
  const [error] = useErrorBoundary();
  return error ? <p class="error">This view could not be shown: {getErrorMessage(error)}</p> : children;
}

function DatasetLabel({ dataset: { source, trees, summary, pooled } }: { dataset: Dataset }) {
  const size =
    trees.length === 1
      ? formatCount(summary.tips, 'tip')
      : `${formatCount(trees.length, 'tree')}, ${pooled ? 'pooled' : 'each on its own'}`;
  return (
    <p class="subject">
      <strong>{source.name}</strong> <span class="quiet">· {size}</span>{' '}
      {source.kind === 'simulation' && <span class="tag">simulated</span>}
    </p>
  );
}

function HistoryButton({ direction }: { direction: keyof typeof history }) {
  const entry = history[direction].value.at(-1);
  if (!entry) return null;
  return (
    <button type="button" class="small history" onClick={() => stepHistory(direction)}>
      {capitalize(direction)}: {entry.change}
    </button>
  );
}

// After something is opened, a view of results stays, and any other gives way to the data.
openCount.subscribe((count) => {
  if (count > 0 && !findView(route.peek(), true).needsTrees)
    navigateTo(currentAnalysis.peek().dataset ? 'tree' : 'simulate');
});

export function App() {
  const analysis = currentAnalysis.value;
  const { dataset } = analysis;
  const view = findView(route.value, dataset !== undefined);
  const isDragging = useWindowEvents();
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = view.name === 'open' ? 'Cladence' : `${view.title} · Cladence`;
    scrollTo(0, 0);
    // The control that led here may be gone, and keyboard navigation needs a starting point.
    if (view.name !== 'open' && document.activeElement === document.body)
      heading.current?.focus({ preventScroll: true });
  }, [view]);
  return (
    <>
      <header class="masthead">
        <a class="brand" href="#open">
          <img src={icon} alt="" width="26" height="26" />
          Cladence
        </a>
        <nav aria-label="Views">
          {views
            .filter(({ isUnlisted }) => !isUnlisted)
            .map(({ name, title }) => (
              <a key={name} href={`#${name}`} aria-current={name === (route.value || 'open') ? 'page' : undefined}>
                {title}
              </a>
            ))}
        </nav>
      </header>
      <main class={isDragging ? 'dragging' : undefined}>
        <div class="heading">
          <h1 ref={heading} tabIndex={-1}>
            {view.heading ?? view.title}
          </h1>
          {dataset && <DatasetLabel dataset={dataset} />}
          <HistoryButton direction="undo" />
          <HistoryButton direction="redo" />
        </div>
        <StorageWarning />
        {dataset && view.needsTrees && <Warnings warnings={listDatasetWarnings(dataset)} />}
        <ErrorBoundary key={`${view.name} ${generation.value}`}>
          <view.Component analysis={analysis} />
        </ErrorBoundary>
      </main>
      <footer>
        <p>
          Cladence {cladenceVersion}. Everything runs in this browser, and no tree leaves it.{' '}
          <a href="#glossary">Glossary</a>
        </p>
        <StorageStatus />
      </footer>
      <Dock />
      <ExplanationDialog />
    </>
  );
}
