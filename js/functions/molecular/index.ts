export { corrTest } from './corrtest.js';
export { dateTree } from './dating.js';
export { simulateRates } from './simulate-rates.js';
