export { samplePosterior } from './posterior.js';
