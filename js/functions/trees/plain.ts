// Functions that need no core call. Both entries export them as they are.
export { parseNames } from '../../options/outgroup.js';
export {
  extractCalibrations,
  extractCovariate,
  extractGroups,
  extractSpeciesTotals,
  extractTraits,
} from './table-extractors.js';
