// Measures how the waiting times to speciation and extinction affect balance (β) and the timing of splits (γ).
// After Soewongsono et al. (2022), Figure 3.
// Usage: node docs/examples/clocks-and-shape.js [trees for each row]
import { estimateBeta, forEachTree, matchMoments, simulate } from 'cladence';
import { roundNumber } from './statistics.js';

const count = Number(process.argv[2] ?? 300);
const createExponential = (rate) => ({ model: 'exponential', parameters: { rate } });

const table = [];
for (const varied of ['speciation', 'extinction']) {
  for (const cv of [1.49, 5.53, 13.49, 30.08]) {
    const model = 'coxian-decreasing';
    const coxian = { model, parameters: await matchMoments({ model, mean: 2, cv, z: 10 }) };
    const waitingTimes = { speciation: createExponential(20), extinction: createExponential(0.1), [varied]: coxian };
    const { trees } = await simulate({ ...waitingTimes, tips: 100, count, seed: table.length });
    const { beta } = await estimateBeta(trees);
    const { summary } = await forEachTree(trees, 'summarize');
    table.push({ varied, cv, pooledBeta: roundNumber(beta), medianGamma: roundNumber(summary.gamma.median) });
  }
}
console.table(table);
