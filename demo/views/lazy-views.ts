// The views that the first result does not need. They are a separate script, which lazy.tsx loads.
export { GlossaryView } from '../help/glossary.js';
export { CladesView } from './clades/view.js';
export { CorrTestView } from './corrtest/view.js';
export { DatingView } from './dating/view.js';
export { ExportView } from './export/view.js';
export { ModelsView } from './models/view.js';
export { ShapeView } from './shape/view.js';
export { SimulateView } from './simulate/view.js';
