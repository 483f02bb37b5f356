// The share of ages at which the 95% bands hold the true curve.
// Usage: node tests/studies/bands.js pulled|rates [trees] [models...]
import { load } from 'cladence/sync';

const api = await load();
const [study, treeCount] = [process.argv[2], Number(process.argv[3] ?? 100)];

/** Each has about 200 tips. */
const scenarios = [
  { model: 'yule', parameters: { lambda: 1 }, age: 4.6 },
  { model: 'birth-death', parameters: { lambda: 1, mu: 0.2 }, age: 5.5 },
  { model: 'birth-death', parameters: { lambda: 1, mu: 0.9 }, age: 24 },
  { model: 'time-dependent', parameters: { lambda: 0.3, alpha: 0.2, mu: 0.1, beta: 0 }, fixed: { beta: 0 }, age: 7.5 },
  { model: 'birth-death-burst', parameters: { lambda0: 0.6, lambda1: 4, alpha: 2, mu: 0.3 }, age: 7 },
  { model: 'protracted', parameters: { initiation: 1, completion: 0.3, extinction: 0.2 }, age: 7 },
  { model: 'time-shifts', parameters: { lambda: [0.1, 0.3], mu: [0.02, 0.02], shiftAges: [10] }, age: 23 },
  { model: 'diversity-dependent', parameters: { lambda: 1, mu: 0.1, capacity: 60 }, age: 10 },
];

/** Returns the percentage of ages, over all trees, at which each named band holds its true curve. */
function measureCoverage({ age, fixed, ...truth }, computeBands) {
  const ages = Array.from({ length: 40 }, (_, index) => (age * (index + 0.5)) / 40);
  const expected = api.ratesThroughTime({ ...truth, origin: age }, { ages });
  const trees = api.simulate({ ...truth, age, count: treeCount, seed: 1 }).trees.filter((tree) => tree.tipCount >= 10);
  const totals = {};
  for (const tree of trees) {
    for (const [name, rate, band] of computeBands(tree, ages, { model: truth.model, fixed })) {
      if (!band) continue;
      totals[name] ??= [0, 0];
      totals[name][0] += expected[rate].filter(
        (value, index) => band.lower[index] <= value && value <= band.upper[index],
      ).length;
      totals[name][1] += ages.length;
    }
  }
  const shares = Object.entries(totals).map(([name, [held, all]]) => [name, Math.round((100 * held) / all)]);
  return { model: truth.model, ...Object.fromEntries(shares) };
}

const listPulledBand = (tree, ages) => [['pulled', 'pulledSpeciation', api.estimatePulledSpeciation(tree, { ages })]];

function listRateBands(tree, ages, choice) {
  const fit = api.fit(tree, choice);
  return [undefined, tree].flatMap((data) => {
    const { bands } = api.ratesThroughTime(fit, { ages, data });
    return ['speciation', 'extinction', 'pulledSpeciation'].map((rate) => [
      `${data ? 'data' : 'cov.'} ${rate.slice(0, 6)}`,
      rate,
      bands[rate],
    ]);
  });
}

const models = process.argv.slice(4);
for (const scenario of scenarios.filter(({ model }) => models.length === 0 || models.includes(model))) {
  console.log(JSON.stringify(measureCoverage(scenario, study === 'pulled' ? listPulledBand : listRateBands)));
}
