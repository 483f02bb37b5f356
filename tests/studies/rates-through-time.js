// Measures how often the default fit of time-dependent and environment-dependent reaches the best maximum, which is
// taken from a search with many random starts.
// Usage: node tests/studies/rates-through-time.js [--trees 200] [--first 0] [--starts 60] [--verbose] [row ...]
import { parseArgs } from 'node:util';
import { load } from 'cladence/sync';
import { drawEnvironmentCase } from '../support/environment-cases.js';

const api = await load();
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    trees: { type: 'string', default: '200' },
    first: { type: 'string', default: '0' },
    starts: { type: 'string', default: '60' },
    verbose: { type: 'boolean' },
  },
});

const variants = { speciation: { beta: 0 }, extinction: { alpha: 0 }, both: {} };
const rowNames = ['time', 'environment'].flatMap((model) => Object.keys(variants).map((name) => `${model}-${name}`));

const describeFit = ({ parameters }) => Object.values(parameters).map((value) => value.toPrecision(3));

console.log('| Fit | Trees | Within 0.01 | Largest shortfall | Mean ms |\n|---|---:|---:|---:|---:|');
for (const rowName of positionals.length > 0 ? positionals : rowNames) {
  const [prefix, variant] = rowName.split('-');
  const shortfalls = [];
  let microseconds = 0;
  for (let index = Number(values.first); shortfalls.length < Number(values.trees); index++) {
    const { tree, sampling, covariate } = drawEnvironmentCase(api, index);
    const options = { model: `${prefix}-dependent`, sampling, fixed: variants[variant] };
    if (prefix === 'environment') options.covariate = covariate;
    const before = process.cpuUsage();
    const fit = api.fit(tree, options);
    microseconds += process.cpuUsage(before).user;
    const best = api.fit(tree, { ...options, extraStarts: Number(values.starts) });
    shortfalls.push(best.logLikelihood - fit.logLikelihood);
    if (values.verbose && shortfalls.at(-1) > 0.01) {
      const shortfall = shortfalls.at(-1).toFixed(3);
      console.error(index, tree.tipCount, sampling.scheme, shortfall, `${describeFit(fit)} | ${describeFit(best)}`);
    }
  }
  const successCount = shortfalls.filter((shortfall) => shortfall <= 0.01).length;
  const cells = [
    rowName,
    shortfalls.length,
    `${((100 * successCount) / shortfalls.length).toFixed(1)}%`,
    Math.max(0, ...shortfalls).toFixed(3),
    (microseconds / 1000 / shortfalls.length).toFixed(1),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
