export { describeFit } from '../../fit-name.js';
export { flattenParameters } from '../../parameters.js';
export { rankModels } from './ranking.js';
