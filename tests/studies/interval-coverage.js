// Coverage of three kinds of 95% interval: a derived quantity's profile, the bootstrap of a model with hidden
// lineages, and the interval over a posterior sample of trees.
// Usage: node tests/studies/interval-coverage.js [--trees 200] [case ...]
import { parseArgs } from 'node:util';
import { api } from '../support/api.js';
import { samplePosteriorAges, withAges } from '../support/dating-error.js';
import { formatPercent, printHeader, printRow } from './tables.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { trees: { type: 'string', default: '200' } },
});

const protracted = { initiation: 0.5, completion: 0.5, extinction: 0.2 };

const profileDuration = (tips) => ({
  simulation: { model: 'protracted', parameters: protracted, tips },
  truth: { meanDuration: api.speciationDuration({ parameters: protracted }).mean },
  getIntervals: (tree) =>
    api.profile(tree, api.fit(tree, { model: 'protracted' }), { parameters: ['meanDuration'], points: 3 }).intervals,
});

/** Extinction is 0.8 of speciation: of the constant rate, or of 1 over the mean waiting time. */
const createExtinctionScenario = (parameters, phases) => ({
  simulation: { model: 'coxian-extinction', parameters, tips: 100 },
  truth: { mu: parameters.mu },
  getIntervals(tree, seed) {
    const fit = api.fit(tree, { model: 'coxian-extinction', phases });
    return { mu: api.bootstrap(tree, fit, { replicates: 99, seed }).parameters.mu.interval };
  },
});

const combineSample = (parameters) => ({
  simulation: { model: 'birth-death', parameters, tips: 80 },
  truth: parameters,
  getIntervals(tree, seed) {
    const draws = samplePosteriorAges(tree, { substitutions: 10, seed, count: 10, thin: 10 });
    const { estimates } = api.combineEstimates(
      draws.map((ages) => withAges(tree, ages)),
      'fit',
      { model: 'birth-death' },
    );
    return { lambda: estimates.lambda.interval, mu: estimates.mu.interval };
  },
});

const cases = {
  'duration-30': profileDuration(30),
  'duration-150': profileDuration(150),
  'bootstrap-1-phase': createExtinctionScenario({ rates: [1], mu: 0.8 }, 1),
  'bootstrap-2-phases': createExtinctionScenario({ rates: [4, 2 / 3], advance: [0.5], mu: 0.8 }, 2),
  'bootstrap-4-phases': createExtinctionScenario({ rates: [1], mu: 0.8 }, 4),
  'sample-pure-birth': combineSample({ lambda: 1, mu: 0 }),
  'sample-birth-death': combineSample({ lambda: 1, mu: 0.5 }),
};

printHeader('Case', 'Of', 'Trees', 'Coverage', 'Interval too low', 'Interval too high');
for (const name of positionals.length > 0 ? positionals : Object.keys(cases)) {
  const { simulation, truth, getIntervals } = cases[name];
  const results = api.simulate({ ...simulation, count: Number(values.trees), seed: 1 }).trees.map(getIntervals);
  for (const [label, value] of Object.entries(truth)) {
    const intervals = results.map((result) => result[label]);
    printRow(
      name,
      `\`${label}\``,
      intervals.length,
      formatPercent(intervals.map(([low, high]) => low <= value && value <= high)),
      formatPercent(intervals.map(([, high]) => high < value)),
      formatPercent(intervals.map(([low]) => low > value)),
    );
  }
}
