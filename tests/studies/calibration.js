// Simulation-based calibration of samplePosterior (Talts et al. 2018): draws parameters from the priors and a tree from
// the model, and ranks the true values among the posterior draws. A correct sampler gives uniform ranks.
// Usage: node tests/studies/calibration.js [--trees 200] [--samples 200] [model ...]
import { parseArgs } from 'node:util';
import { flattenParameters } from 'cladence/sync';
import { api } from '../support/api.js';
import { formatPercent, printHeader, printRow } from './tables.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { trees: { type: 'string', default: '200' }, samples: { type: 'string', default: '200' } },
});

const maxTips = 300;
const createLognormalPrior = (median, sdLog) => ({ distribution: 'lognormal', meanLog: Math.log(median), sdLog });
const createExponentialPrior = (mean) => ({ distribution: 'exponential', rate: 1 / mean });
const createUniformPrior = (lower, upper) => ({ distribution: 'uniform', lower, upper });

/** Returns the same two-phase process with the faster phase first, as a posterior reports it. */
function sortPhases({ rates: [first, second], advance: [advance] }) {
  if (first >= second) return { rates: [first, second], advance: [advance] };
  return { rates: [second, first], advance: [1 - (first * (1 - advance)) / second] };
}

const scenarios = {
  'birth-death': { age: 8, priors: { lambda: createLognormalPrior(0.6, 0.5), mu: createExponentialPrior(0.3) } },
  protracted: {
    age: 8,
    priors: {
      initiation: createLognormalPrior(0.7, 0.5),
      completion: createLognormalPrior(1, 1.5),
      extinction: createExponentialPrior(0.3),
    },
  },
  weibull: { age: 8, priors: { shape: createLognormalPrior(1, 0.4), scale: createLognormalPrior(2.5, 0.3) } },
  coxian: {
    age: 8,
    settings: { phases: 2 },
    priors: { rates: createLognormalPrior(1.2, 1), advance: createUniformPrior(0, 1) },
    listLengths: { rates: 2, advance: 1 },
    canonicalize: sortPhases,
  },
  'lineage-shifts': {
    age: 8,
    priors: {
      lambda: createLognormalPrior(0.35, 0.3),
      mu: createExponentialPrior(0.1),
      sigma: createUniformPrior(0, 1),
      shiftRate: createExponentialPrior(0.05),
    },
  },
};

/** A Lehmer generator, independent of the core's. */
function createRandom(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

function drawValue(prior, random) {
  if (prior.distribution === 'exponential') return -Math.log(random()) / prior.rate;
  if (prior.distribution === 'uniform') return prior.lower + random() * (prior.upper - prior.lower);
  return Math.exp(prior.meanLog + prior.sdLog * Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random()));
}

/** Redraws both parameters and tree where the tree is too large. Selecting on the data leaves the ranks uniform. */
function drawReplicate(choice, { age, priors, listLengths = {} }, random) {
  for (;;) {
    const entries = Object.entries(priors).map(([name, prior]) => {
      const drawEntry = () => drawValue(prior, random);
      return [name, name in listLengths ? Array.from({ length: listLengths[name] }, drawEntry) : drawEntry()];
    });
    const parameters = Object.fromEntries(entries);
    try {
      const [tree] = api.simulate({ ...choice, parameters, age, seed: Math.floor(random() * 2 ** 31) }).trees;
      if (tree.tipCount <= maxTips) return { parameters, tree };
    } catch (error) {
      if (error.code !== 'limit') throw error;
    }
  }
}

/** Returns the share of draws below the true value, by label. The log-likelihood tests all parameters jointly. */
function rankTruth(model, scenario, random, seed) {
  const choice = { model, ...scenario.settings };
  const { parameters, tree } = drawReplicate(choice, scenario, random);
  const samples = Number(options.samples);
  const posterior = api.samplePosterior(tree, { ...choice, priors: scenario.priors, samples, seed });
  const computeRank = (draws, truth) => draws.filter((draw) => draw < truth).length / draws.length;
  const truths = Object.entries(flattenParameters(scenario.canonicalize?.(parameters) ?? parameters));
  const ranks = Object.fromEntries(truths.map(([label, truth]) => [label, computeRank(posterior.draws[label], truth)]));
  ranks['log-likelihood'] = computeRank(posterior.logLikelihoods, api.logLikelihood(tree, { ...choice, parameters }));
  return { ranks, converged: posterior.converged, tipCount: tree.tipCount };
}

/** The Kolmogorov-Smirnov test against the uniform distribution, with Stephens' correction for the count. */
function computeUniformityPValue(ranks) {
  const count = ranks.length;
  const gaps = ranks.toSorted((a, b) => a - b).map((rank, index) => Math.abs(rank - (index + 0.5) / count));
  const score = (Math.max(...gaps) + 0.5 / count) * (Math.sqrt(count) + 0.12 + 0.11 / Math.sqrt(count));
  let pValue = 0;
  for (let term = 1; term <= 100; term++) pValue += 2 * (-1) ** (term - 1) * Math.exp(-2 * (term * score) ** 2);
  return pValue;
}

printHeader('Model', 'Median tips', 'Converged', 'Quantity', '50% interval', '95% interval', 'P of uniform ranks');
for (const model of positionals.length > 0 ? positionals : Object.keys(scenarios)) {
  const random = createRandom(20260101);
  const results = Array.from({ length: Number(options.trees) }, (_, seed) =>
    rankTruth(model, scenarios[model], random, seed),
  );
  const medianTips = results.map(({ tipCount }) => tipCount).sort((a, b) => a - b)[results.length >> 1];
  const convergedCount = results.filter(({ converged }) => converged).length;
  for (const label of Object.keys(results[0].ranks)) {
    const ranks = results.map((result) => result.ranks[label]);
    const coverages = [0.5, 0.95].map((level) => formatPercent(ranks.map((rank) => Math.abs(rank - 0.5) <= level / 2)));
    printRow(model, medianTips, convergedCount, label, ...coverages, computeUniformityPValue(ranks).toFixed(2));
  }
}
