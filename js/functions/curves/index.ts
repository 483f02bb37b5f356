export { matchMoments, speciationDuration, waitingTime } from './distributions.js';
export { computePulledSpeciation, estimatePulledSpeciation } from './pulled.js';
export { ratesThroughTime } from './rates.js';
