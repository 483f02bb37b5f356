// Compares the estimated duration of speciation and initiation rate with their true values.
// After Etienne et al. (2014), Figure 2.
// Usage: node docs/examples/duration-recovery.js [trees for each row]
import { forEachTree, simulate, speciationDuration } from 'cladence';
import { computeQuantile, roundNumber } from './statistics.js';

const count = Number(process.argv[2] ?? 100);
const model = 'protracted';

/** Formats the median of `values`, with the quartiles in parentheses. */
function formatQuartiles(values) {
  const [lower, median, upper] = [0.25, 0.5, 0.75].map((probability) =>
    roundNumber(computeQuantile(values, probability)),
  );
  return `${median} (${lower} to ${upper})`;
}

const table = [];
for (const extinction of [0, 0.1, 0.2]) {
  for (const completion of [0.1, 0.3, 1]) {
    const parameters = { initiation: 0.5, completion, extinction };
    const { trees } = await simulate({ model, parameters, age: 15, count, seed: table.length });
    const { rows } = await forEachTree(trees, 'fit', { model });
    const fits = rows.flatMap(({ result }) => result ?? []);
    table.push({
      extinction,
      completion,
      fits: fits.length,
      duration: roundNumber((await speciationDuration({ parameters })).mean),
      'fitted duration': formatQuartiles(fits.map((fit) => fit.derived.meanDuration ?? Infinity)),
      'fitted initiation (0.5)': formatQuartiles(fits.map((fit) => fit.parameters.initiation)),
    });
  }
}
console.table(table);
