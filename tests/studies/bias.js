// How biased are the plain, published and bootstrap estimates, by size of tree?
// Usage: node tests/studies/bias.js [trees for each row]
import { api } from '../support/api.js';
import { scenarios } from './scenarios.js';
import { printHeader, printRow } from './tables.js';

const replicates = Number(process.argv[2] ?? 1000);

const formatRelativeBias = ({ bias, standardError, meanTrue }) =>
  [bias, standardError].map((value) => ((100 * value) / meanTrue).toFixed(1)).join(' ± ');

printHeader('Scenario', 'Same', 'Of', 'Tips', 'Maximum likelihood', 'Published', 'Bootstrap');
for (const name of ['yule', 'birth-death']) {
  for (const same of ['age', 'tips']) {
    const studies = [10, 20, 80, 320].map((tips) => {
      const { choice, parameters, size } = scenarios[name](tips);
      const grid = Object.fromEntries(Object.entries(parameters).map(([key, value]) => [key, [value]]));
      const design = same === 'age' ? { ages: [size.age] } : { tips: [tips] };
      const study = api.studyBias({ ...choice, grid, ...design, replicates, bootstrapReplicates: 50, seed: tips });
      for (const { message } of study.warnings) console.error(name, tips, message);
      return { tips, rows: study.overall };
    });
    for (const parameter of new Set(studies[0].rows.map((row) => row.parameter))) {
      for (const { tips, rows } of studies) {
        const cells = rows.filter((row) => row.parameter === parameter).map(formatRelativeBias);
        printRow(name, same, `\`${parameter}\``, tips, ...cells);
      }
    }
  }
}
