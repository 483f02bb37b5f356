// How often does each kind of 95% interval hold the true value?
// Usage: node tests/studies/coverage.js [--trees 400] [--replicates 199] [--tips 20,80,320] [--condition-on age] [scenario ...]
import { parseArgs } from 'node:util';
import { api } from '../support/api.js';
import { listFlatEntries } from '../support/models.js';
import { scenarios, simulateScenario } from './scenarios.js';
import { formatPercent, printHeader, printRow } from './tables.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    trees: { type: 'string', default: '400' },
    replicates: { type: 'string', default: '199' },
    tips: { type: 'string', default: '20,80,320' },
    'condition-on': { type: 'string' },
  },
});

const indexByLabel = (parameters) => Object.fromEntries(listFlatEntries(parameters));

/** For each name: the standard-error, profile and bootstrap intervals. */
function computeIntervals(tree, { choice, checked }, seed) {
  const fit = api.fit(tree, choice);
  const [estimates, errors] = [indexByLabel(fit.parameters), indexByLabel(fit.standardErrors)];
  const { intervals } = api.profile(tree, fit, { points: 3 });
  const { parameters, derived } = api.bootstrap(tree, fit, {
    replicates: Number(values.replicates),
    conditionOn: values['condition-on'],
    seed,
  });
  return checked.map((name) => {
    const { interval } = parameters[name] ?? derived[name];
    const quadratic = name in errors ? [-1.96, 1.96].map((z) => estimates[name] + z * (errors[name] ?? 0)) : undefined;
    return [quadratic, intervals[name], interval];
  });
}

function getTruth({ choice, parameters }) {
  const duration = choice.model === 'protracted' && { meanDuration: api.speciationDuration({ parameters }).mean };
  return { ...indexByLabel(parameters), ...duration };
}

printHeader('Scenario', 'Of', 'Tips', 'Standard error', 'Profile', 'Bootstrap');
for (const name of positionals.length > 0 ? positionals : Object.keys(scenarios)) {
  const sizes = values.tips.split(',').map((text) => {
    const scenario = scenarios[name](Number(text));
    const trees = simulateScenario(name, Number(text), Number(values.trees));
    return { tips: text, scenario, results: trees.map((tree, seed) => computeIntervals(tree, scenario, seed)) };
  });
  for (const [index, label] of sizes[0].scenario.checked.entries()) {
    for (const { tips, scenario, results } of sizes) {
      const truth = getTruth(scenario)[label];
      const coverage = results[0][index].map((exists, kind) =>
        exists
          ? formatPercent(
              results.map((result) => result[index][kind]).map(([low, high]) => low <= truth && truth <= high),
            )
          : '',
      );
      printRow(name, `\`${label}\``, tips, ...coverage);
    }
  }
}
