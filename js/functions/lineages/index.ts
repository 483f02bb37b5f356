export { annotateBranchRates } from './annotations.js';
export { estimateBranchRates } from './branch-rates.js';
export { computeTipRates } from './tip-rates.js';
