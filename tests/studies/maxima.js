// Does the default fit find the best maximum? Compares it with a search from many times its starts.
// Usage: node tests/studies/maxima.js [--trees 200] [--first 0] [--times 50] [--verbose] [name of a row ...]
import { parseArgs } from 'node:util';
import { load } from 'cladence/sync';
import { simulateVariedTree } from '../support/varied-trees.js';

const api = await load();
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    trees: { type: 'string', default: '200' },
    first: { type: 'string', default: '0' },
    times: { type: 'string', default: '50' },
    verbose: { type: 'boolean' },
  },
});

const createDatedRow = (model, getSettings) => (sampling, height) => ({ model, sampling, ...getSettings?.(height) });
const keepUniformSampling = (sampling) => (sampling.totalSpecies ? undefined : sampling);
const rows = {
  ...Object.fromEntries(
    ['birth-death', 'yule-decay', 'yule-burst', 'critical-burst', 'birth-death-burst', 'protracted'].map((model) => [
      model,
      createDatedRow(model),
    ]),
  ),
  'protracted-separate': createDatedRow('protracted', () => ({ separateExtinction: true })),
  'birth-death-declining': createDatedRow('birth-death', () => ({ allowDecline: true })),
  'burst-declining': createDatedRow('birth-death-burst', () => ({ allowDecline: true })),
  'protracted-declining': createDatedRow('protracted', () => ({ allowDecline: true })),
  episodic: createDatedRow('episodic', (height) => ({ shiftAges: [0.1 * height, 0.4 * height] })),
  ...Object.fromEntries(
    ['weibull', 'coxian', 'coxian-decreasing', 'coxian-increasing'].map((model) => [model, () => ({ model })]),
  ),
  'decreasing-scaled': () => ({ model: 'coxian-decreasing', fitScale: true }),
  'increasing-scaled': () => ({ model: 'coxian-increasing', fitScale: true }),
  'extinction-2': (sampling) => ({ model: 'coxian-extinction', phases: 2, sampling: keepUniformSampling(sampling) }),
  'extinction-4': (sampling) => ({ model: 'coxian-extinction', sampling: keepUniformSampling(sampling) }),
};

const formatParameters = ({ parameters }) =>
  JSON.stringify(parameters, (_, value) => (value?.toPrecision ? Number(value.toPrecision(3)) : value));

console.log('| Fit | Trees | Within 0.01 | Largest shortfall | Mean ms |\n|---|---:|---:|---:|---:|');
for (const name of positionals.length > 0 ? positionals : Object.keys(rows)) {
  const shortfalls = [];
  let microseconds = 0;
  for (let index = Number(values.first); shortfalls.length < Number(values.trees); index++) {
    const { tree, sampling } = simulateVariedTree(api, index);
    const options = rows[name](sampling, api.summarize(tree).height);
    const before = process.cpuUsage();
    const defaultFit = api.fit(tree, options);
    microseconds += process.cpuUsage(before).user;
    const extendedFit = api.fit(tree, { ...options, extraStarts: (Number(values.times) - 1) * defaultFit.starts });
    shortfalls.push(extendedFit.logLikelihood - defaultFit.logLikelihood);
    if (values.verbose && shortfalls.at(-1) > 0.01) {
      console.error(
        index,
        tree.tipCount,
        options.sampling?.scheme ?? '',
        shortfalls.at(-1).toFixed(3),
        formatParameters(defaultFit),
        formatParameters(extendedFit),
      );
    }
  }
  const foundPercent = (100 * shortfalls.filter((shortfall) => shortfall <= 0.01).length) / shortfalls.length;
  const cells = [
    name,
    shortfalls.length,
    `${foundPercent.toFixed(1)}%`,
    Math.max(0, ...shortfalls).toFixed(3),
    (microseconds / 1000 / shortfalls.length).toFixed(1),
  ];
  console.log(`| ${cells.join(' | ')} |`);
}
