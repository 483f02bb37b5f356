// False shifts, the dating of a true one, and the best maximum of time-shifts.
// Usage: node tests/studies/time-shifts.js false|schemes|threefold|maxima [trees]
import { load } from 'cladence/sync';
import { simulateVariedTree } from '../support/varied-trees.js';

const api = await load();
const model = 'time-shifts';
const [study, treeCount] = [process.argv[2], Number(process.argv[3] ?? 200)];
const formatShare = (count, total = treeCount) => `${((100 * count) / total).toFixed(1)}%`;
const getQuantile = (values, share) => values.toSorted((a, b) => a - b)[Math.floor(share * values.length)];

function measureFalseShifts(tips, mu, options = {}) {
  const simulation = { model: 'birth-death', parameters: { lambda: 1, mu }, sampling: options.sampling };
  const { trees } = api.simulate({ ...simulation, tips, count: treeCount, seed: tips + 100 * mu });
  return formatShare(trees.filter((tree) => api.fit(tree, { model, ...options }).parameters.shiftAges.length).length);
}

function measureThreefold(lambda, mu, shiftAge, age) {
  const parameters = { lambda, mu: [mu, mu], shiftAges: [shiftAge] };
  const { trees } = api.simulate({ model, parameters, tips: 200, age, count: treeCount, seed: 1 });
  const errors = [];
  let coveredCount = 0;
  for (const tree of trees) {
    const fit = api.fit(tree, { model });
    if (fit.parameters.shiftAges.length !== 1) continue;
    errors.push(Math.abs(fit.parameters.shiftAges[0] / shiftAge - 1));
    const [lower, upper] = api.profile(tree, fit, { parameters: ['shiftAges'] }).intervals['shiftAges[0]'];
    coveredCount += lower <= shiftAge && shiftAge <= upper;
  }
  const [oneShift, coverage] = [formatShare(errors.length), formatShare(coveredCount, errors.length)];
  return { lambda: lambda.join(), mu, oneShift, medianError: formatShare(getQuantile(errors, 0.5), 1), coverage };
}

/** Fits `episodic` with a shift on each side of every split that leaves five in each epoch. */
function searchOneShift(tree, sampling) {
  const [origin, ...splits] = Array.from(api.branchingTimes(tree));
  const ages = splits.reverse();
  let best = -Infinity;
  for (let index = 5; index <= ages.length - 5; index++) {
    for (const age of [ages[index - 1] + 1e-10 * origin, ages[index] - 1e-10 * origin]) {
      if (age > 0.98 * origin) continue;
      best = Math.max(best, api.fit(tree, { model: 'episodic', shiftAges: [age], sampling }).logLikelihood);
    }
  }
  return best;
}

const studies = {
  false: () =>
    [50, 200, 2000].map((tips) => ({
      tips,
      ...Object.fromEntries([0, 0.5, 0.9].map((mu) => [`mu ${mu}`, measureFalseShifts(tips, mu)])),
    })),
  schemes: () =>
    [
      { allowDecline: true },
      { sampling: { scheme: 'uniform', fraction: 0.2 } },
      { sampling: { scheme: 'count', totalSpecies: 200 } },
      { sampling: { scheme: 'diversified', totalSpecies: 100 } },
      { condition: 'taxa' },
    ].map((options) => ({ options: JSON.stringify(options), share: measureFalseShifts(50, 0.5, options) })),
  threefold: () => [
    measureThreefold([0.1, 0.3], 0, 10, 22),
    measureThreefold([0.3, 0.1], 0, 4, 38),
    measureThreefold([0.1, 0.3], 0.05, 10, 26),
    measureThreefold([0.3, 0.1], 0.05, 5, 55),
  ],
  maxima() {
    const misses = [];
    let fittedCount = 0;
    for (let index = 0; index < treeCount; index++) {
      const { tree, sampling } = simulateVariedTree(api, index, 100);
      if (tree.tipLabels.length < 14) continue;
      fittedCount++;
      const fit = api.fit(tree, { model, sampling, fixed: { shiftAges: [null] } });
      const shortfall = searchOneShift(tree, sampling) - fit.logLikelihood;
      if (shortfall > 0.01) misses.push({ index, tips: fit.tips, scheme: sampling.scheme, shortfall });
    }
    console.log(`${misses.length} of ${fittedCount} fits of one shift were over 0.01 below an exhaustive search.`);
    return misses;
  },
};

console.table(studies[study]());
