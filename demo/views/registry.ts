import type { ComponentType } from 'preact';
import type { Analysis, TreeAnalysis } from '../analysis/types.js';
import { createLazyView } from './lazy.js';
import { OpenView } from './open.js';
import { TreeView } from './tree/view.js';

interface View {
  /** The fragment of its address. */
  name: string;
  /** One short word, for the navigation. */
  title: string;
  heading?: string;
  Component: ComponentType<{ analysis: Analysis }>;
  /** Such a view shows the dataset's warnings, and gives way to Open while there are no trees. */
  needsTrees?: boolean;
  isUnlisted?: boolean;
}

const createTreeView = (name: string, title: string, Component: ComponentType<{ analysis: TreeAnalysis }>): View => ({
  name,
  title,
  Component: Component as View['Component'],
  needsTrees: true,
});

const openView: View = { name: 'open', title: 'Open', heading: 'Open a tree', Component: OpenView };

/** In the order of the navigation. */
export const views: readonly View[] = [
  openView,
  createTreeView('tree', 'Tree', TreeView),
  createTreeView('shape', 'Shape', createLazyView('ShapeView')),
  createTreeView('models', 'Models', createLazyView('ModelsView')),
  createTreeView('clades', 'Clades', createLazyView('CladesView')),
  createTreeView('corrtest', 'CorrTest', createLazyView('CorrTestView')),
  createTreeView('dating', 'Dating', createLazyView('DatingView')),
  { name: 'simulate', title: 'Simulate', Component: createLazyView('SimulateView') },
  { name: 'export', title: 'Export', Component: createLazyView('ExportView') },
  { name: 'glossary', title: 'Glossary', Component: createLazyView('GlossaryView'), isUnlisted: true },
];

export const findView = (name: string, hasTrees: boolean) =>
  views.find((view) => view.name === name && (hasTrees || !view.needsTrees)) ?? openView;
