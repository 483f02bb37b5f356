// How often does each adequacy test reject the true model, and how often a wrong one?
// Usage: node tests/studies/adequacy.js [trees for each row]
import { api } from '../support/api.js';
import { scenarios, simulateScenario } from './scenarios.js';
import { formatPercent, printHeader, printRow } from './tables.js';

const treesPerRow = Number(process.argv[2] ?? 400);
const statistics = ['gamma', 'tipCount', 'treeAge', 'beta', 'colless', 'branchLengths'];

/** The percentages of trees rejected at 5%: by each statistic, and by any of them. */
function countRejections(name, tips, choice) {
  const rejected = simulateScenario(name, tips, treesPerRow).map((tree, seed) => {
    const tests = api.testAdequacy(tree, api.fit(tree, choice), { replicates: 199, seed }).statistics;
    return statistics.map((statistic) => tests[statistic] && tests[statistic].pValue <= 0.05);
  });
  const ofEach = statistics.map((_, column) => rejected.map((row) => row[column]).filter((cell) => cell !== undefined));
  return [...ofEach, rejected.map((row) => row.includes(true))].map((cells) =>
    cells.length ? formatPercent(cells) : '',
  );
}

const columns = ['Tips', ...statistics.map((name) => `\`${name}\``), 'Any'];
const sizes = [20, 160];

printHeader('Scenario', ...columns);
for (const name of ['yule', 'birth-death', 'diversified', 'protracted', 'weibull', 'coxian']) {
  for (const tips of sizes) printRow(name, tips, ...countRejections(name, tips, scenarios[name](tips).choice));
}

printHeader('Scenario', 'Fitted', ...columns);
for (const [name, model] of [
  ['yule-decay', 'birth-death'],
  ['coxian', 'birth-death'],
  ['weibull', 'exponential'],
]) {
  for (const tips of sizes) printRow(name, `\`${model}\``, tips, ...countRejections(name, tips, { model }));
}
