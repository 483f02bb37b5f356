import { signal } from '@preact/signals';
import type { ComponentProps, ComponentType } from 'preact';
import { loadCatalog } from '../analysis/catalog.js';
import { ErrorText } from '../components/form.js';
import { useAsyncValue } from '../components/hooks.js';

type LazyViews = typeof import('./lazy-views.js');

/** Set only once the catalog is loaded too, because these views generate their forms from it. */
const lazyViews = signal<LazyViews>();

async function loadViews(): Promise<void> {
  const [views] = await Promise.all([import('./lazy-views.js'), loadCatalog()]);
  lazyViews.value = views;
}

/** A failure is ignored, because a view that is opened tries again and reports it. */
export function preloadViews(): void {
  loadViews().catch(() => {});
}

function ViewLoader() {
  const { error } = useAsyncValue(loadViews, []);
  if (error) return <ErrorText message={`This view could not be loaded. Reload the page. ${error}`} />;
  return <p class="quiet pending">Loading…</p>;
}

export function createLazyView<Name extends keyof LazyViews>(name: Name) {
  type Props = ComponentProps<LazyViews[Name]> & object;
  return function LazyView(props: Props) {
    const View = lazyViews.value?.[name] as ComponentType<Props> | undefined;
    return View ? <View {...props} /> : <ViewLoader />;
  };
}
