import base from './base.css?raw';
import components from './components.css?raw';
import layout from './layout.css?raw';
import report from './report.css?raw';
import results from './results.css?raw';

export const reportStyles = [base, layout, components, results, report].join('\n');
