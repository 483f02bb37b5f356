export { testAdequacy } from './adequacy.js';
export { publishedBiasCorrection, studyBias } from './bias.js';
export { bootstrap } from './bootstrap.js';
export { testLikelihoodRatio } from './likelihood-ratio.js';
export { simulate } from './simulate.js';
