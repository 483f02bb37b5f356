// Which hypothesis does the default table pick?
// Usage: node tests/studies/verdicts.js [--trees 100] [--tips 200] [--verbose] [scenario ...]
import { parseArgs } from 'node:util';
import { api } from '../support/api.js';
import { printHeader, printRow } from './tables.js';
import { verdictScenarios } from './verdict-scenarios.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    trees: { type: 'string', default: '100' },
    tips: { type: 'string', default: '200' },
    verbose: { type: 'boolean' },
  },
});

const decisiveLead = 4;

/** The lowest score of each hypothesis. `penalty` 2 ranks at the resolution, and 0 by the plain likelihoods. */
function scoreHypotheses(rows, penalty) {
  const scores = {};
  for (const { hypothesis, aicc, unresolvedSupport } of rows) {
    scores[hypothesis] = Math.min(scores[hypothesis] ?? Infinity, aicc + penalty * unresolvedSupport);
  }
  return scores;
}

function judgeTree({ hypothesis, simulate, options }, seed) {
  const { rows } = api.compareModels(simulate(Number(values.tips), seed), options);
  const [resolved, plain] = [scoreHypotheses(rows, 2), scoreHypotheses(rows, 0)];
  const isWrong = (scores) => scores[hypothesis] - Math.min(...Object.values(scores)) > decisiveLead;
  if (values.verbose && isWrong(resolved)) {
    console.error(seed, rows[0].model, (resolved[hypothesis] - resolved[rows[0].hypothesis]).toFixed(1));
  }
  return {
    pick: rows[0].hypothesis,
    isWrong: isWrong(resolved),
    isWrongAtZero: isWrong(plain),
    isDetected: resolved.constant - resolved[hypothesis] > decisiveLead,
  };
}

printHeader('Scenario', 'Tips', 'Trees', 'Wrong leads', 'At resolution 0', 'Truth leads constant', 'Ranked first');
for (const name of positionals.length > 0 ? positionals : Object.keys(verdictScenarios)) {
  const scenario = verdictScenarios[name];
  const verdicts = Array.from({ length: Number(values.trees) }, (_, seed) => judgeTree(scenario, seed));
  const count = (key) => verdicts.filter((verdict) => verdict[key]).length;
  const picks = [...Map.groupBy(verdicts, ({ pick }) => pick)].sort(([, one], [, other]) => other.length - one.length);
  printRow(
    name,
    values.tips,
    verdicts.length,
    count('isWrong'),
    count('isWrongAtZero'),
    scenario.hypothesis === 'constant' ? '' : count('isDetected'),
    picks.map(([pick, group]) => `${pick} ${group.length}`).join(', '),
  );
}
