export { compareMarginalLikelihoods } from './compare.js';
export { formatTraceLog, getDrawParameters } from './draws.js';
export { priorParameterNames } from './priors.js';
