// Runs every model on degenerate trees, and prints each fault and each slow step.
// Usage: node tests/studies/degenerate.js fits|tables|analyses [stride between cases, 1] [first case, 0]
import { load } from 'cladence/sync';
import { checkAnalyses, checkComparison } from '../support/degenerate-analyses.js';
import { createDegenerateCase, degenerateCaseCount } from '../support/degenerate-cases.js';
import { checkFits } from '../support/degenerate-fits.js';

const slowMs = 5000;

const api = await load();
const [mode, stride = 1, first = 0] = process.argv.slice(2);
const listSteps = {
  fits: (degenerateCase) => [['fits', () => checkFits(api, degenerateCase)]],
  tables: (degenerateCase) => [['table', () => checkComparison(api, degenerateCase)]],
  analyses: ({ tree, models }) => models.map(({ options }) => [options.model, () => checkAnalyses(api, tree, options)]),
}[mode];

let caseCount = 0;
let faultCount = 0;
for (let index = Number(first); index < degenerateCaseCount; index += Number(stride), caseCount++) {
  const degenerateCase = createDegenerateCase(api, index);
  for (const [name, runStep] of listSteps(degenerateCase)) {
    const before = process.cpuUsage();
    const faults = runStep();
    const elapsedMs = Math.round(process.cpuUsage(before).user / 1000);
    faultCount += faults.length;
    for (const fault of faults) console.log(`${degenerateCase.name}: ${fault}`);
    if (elapsedMs > slowMs) console.log(`${degenerateCase.name}: ${name} took ${elapsedMs} ms`);
  }
}
console.log(`${caseCount} cases, ${faultCount} faults.`);
