export { combineEstimates } from './combine.js';
export { compareModels } from './compare.js';
export { forEachTree } from './each.js';
export { describeModels, fit, logLikelihood } from './fit.js';
export { profile } from './profile.js';
