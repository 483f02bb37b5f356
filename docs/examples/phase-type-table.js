// Ranks the five waiting-time models on one clade, as in Tables 1 and 2 of Soewongsono et al. (2022).
// Usage: node docs/examples/phase-type-table.js FILE [clade's label | two of its tips]
import { createReadStream } from 'node:fs';
import { compareModels, extractClade, readTrees } from 'cladence';
import { roundNumber } from './statistics.js';

const [file, ...names] = process.argv.slice(2);
if (!file) throw new Error('Give the path of a tree file.');

let [tree] = (await readTrees(createReadStream(file))).trees;
if (names.length > 0) tree = await extractClade(tree, names.length === 1 ? { label: names[0] } : { tips: names });

const { rows, leftOut } = await compareModels(tree, {
  models: ['coxian', 'coxian-decreasing', 'coxian-increasing', 'exponential', 'weibull'],
  // The paper ranks by the plain AIC.
  criterion: 'aic',
  resolution: 0,
});

console.log(`${tree.tipCount} tips`);
console.table(
  rows.map((row) => ({
    model: row.model,
    parameters: row.parameterCount,
    logLikelihood: roundNumber(row.logLikelihood),
    AIC: roundNumber(row.aic),
    delta: roundNumber(row.delta),
  })),
);
for (const { model, message } of leftOut) console.log(`${model} was left out: ${message}`);
