export { branchingTimes, checkSuitability, estimateBeta, lineagesThroughTime, summarize } from './shape.js';
