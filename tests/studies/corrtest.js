// Evaluates CorrTest on simulated trees, and prints the tables of docs/corrtest.md.
// Usage: node tests/studies/corrtest.js [trees for each model and row]
import { load } from 'cladence/sync';
import { createRandom } from '../support/shapes.js';

const api = await load();
const treesPerCell = Number(process.argv[2] ?? 1000);
const random = createRandom(1);
const drawUniform = (low, high) => low + (high - low) * random();
const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (first, second) => sum(first.map((value, index) => value * second[index]));

let lastSeed = 0;
const samplings = { sparse: { scheme: 'uniform', fraction: 0.01 }, complete: undefined };

/** In units of 100 My, so about as old as the bony vertebrates from which the paper drew its trees. */
function createDatedTree(tips, sampling) {
  const process = { model: 'birth-death', parameters: { lambda: 1, mu: 0.5 }, sampling: samplings[sampling] };
  return api.rescale(api.simulate({ ...process, tips, seed: ++lastSeed }).trees[0], { height: 4 });
}

const drawSiteCount = () => Math.round(500 * 10 ** random());
const independent = () => ({ model: 'independent', sd: drawUniform(0.1, 0.4), sites: drawSiteCount() });
const autocorrelated = () => ({ model: 'autocorrelated', nu: drawUniform(0.01, 0.3), sites: drawSiteCount() });

function runTests(tips, sampling, clock, edit = (tree) => tree) {
  return Array.from({ length: treesPerCell }, () => {
    const [tree] = api.simulateRates(createDatedTree(tips, sampling), {
      rate: 0.1,
      ...clock(),
      seed: ++lastSeed,
    }).trees;
    const { logit, features, pValueBelow, pValue } = api.corrTest(edit(tree), { replicates: 99, seed: ++lastSeed });
    return { logit, pValueBelow, pValue, predictors: [1, ...Object.values(features)] };
  });
}

/** The probability that a positive outscores a negative. */
function computeAreaUnderRoc(negatives, positives) {
  const rankSums = positives.map((positive) =>
    sum(negatives.map((negative) => (1 + Math.sign(positive - negative)) / 2)),
  );
  return sum(rankSums) / negatives.length / positives.length;
}

/** Gauss-Jordan elimination of a positive definite matrix whose last column is the right-hand side. */
function solve(rows) {
  for (const [column, pivot] of rows.entries()) {
    for (const row of rows.filter((other) => other !== pivot)) {
      const factor = row[column] / pivot[column];
      for (const index of row.keys()) row[index] -= factor * pivot[index];
    }
  }
  return rows.map((row, index) => row.at(-1) / row[index]);
}

/** Maximum likelihood by Newton's method. */
function fitLogistic(negatives, positives) {
  const predictors = [...negatives, ...positives].map((test) => test.predictors);
  const columns = predictors[0].map((_, column) => predictors.map((row) => row[column]));
  let weights = columns.map(() => 0);
  for (let round = 0; round < 50; round++) {
    const probabilities = predictors.map((row) => 1 / (1 + Math.exp(-dot(row, weights))));
    const residuals = probabilities.map((probability, row) => Number(row >= negatives.length) - probability);
    const step = solve(
      columns.map((column) => {
        const weighted = column.map((value, row) => value * probabilities[row] * (1 - probabilities[row]));
        return [...columns.map((other) => dot(weighted, other)), dot(column, residuals)];
      }),
    );
    weights = weights.map((weight, index) => weight + step[index]);
    if (dot(step, step) < 1e-16) return weights;
  }
  throw new Error('The logistic regression did not converge.');
}

/** Scores each test with a model that was fitted on the other half. */
function crossValidate(cells) {
  for (const half of [0, 1]) {
    const selectHalf = (kind, parity) => cells.flatMap((cell) => cell[kind].filter((_, index) => index % 2 === parity));
    const weights = fitLogistic(selectHalf('negatives', half), selectHalf('positives', half));
    for (const test of [...selectHalf('negatives', 1 - half), ...selectHalf('positives', 1 - half)]) {
      test.refitted = dot(test.predictors, weights);
    }
  }
}

function printTable(header, rows) {
  for (const cells of [header, header.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
  console.log();
}

/** The percentages that are significant at 5% and at 1%. */
const formatRejectionRates = (tests, key) =>
  [0.05, 0.01]
    .map((level) => ((100 * tests.filter((test) => test[key] <= level).length) / tests.length).toFixed(1))
    .join(' / ');

const formatBandAndMonteCarloRates = (tests) => [
  formatRejectionRates(tests, 'pValueBelow'),
  formatRejectionRates(tests, 'pValue'),
];

const cells = Object.keys(samplings).flatMap((sampling) =>
  [50, 100, 200, 400].map((tips) => ({
    name: [sampling, tips],
    negatives: runTests(tips, sampling, independent),
    positives: runTests(tips, sampling, autocorrelated),
  })),
);
crossValidate(cells);
const all = {
  name: ['both', 'all'],
  negatives: cells.flatMap((cell) => cell.negatives),
  positives: cells.flatMap((cell) => cell.positives),
};
const computeRocArea = ({ negatives, positives }, key) =>
  computeAreaUnderRoc(...[negatives, positives].map((tests) => tests.map((test) => test[key]))).toFixed(3);
printTable(
  [
    'Sampling',
    'Tips',
    'Area, published',
    'Area, refitted',
    'False positives, bands',
    'False positives, Monte Carlo',
    'Power, bands',
    'Power, Monte Carlo',
  ],
  [...cells, all].map((cell) => [
    ...cell.name,
    computeRocArea(cell, 'logit'),
    computeRocArea(cell, 'refitted'),
    ...formatBandAndMonteCarloRates(cell.negatives),
    ...formatBandAndMonteCarloRates(cell.positives),
  ]),
);

/** Writes a tree again, with `branch` giving the text of a node from that of its children. */
function rewriteTree({ parents, lengths, labels }, branch) {
  const children = labels.map(() => []);
  for (let node = parents.length - 1; node > 0; node--) {
    children[parents[node]].unshift(branch(children[node], labels[node], lengths[node]));
  }
  return api.readTrees(`[&R](${children[0]});`).trees[0];
}

const formatNode = (children, label, length) => `${children.length > 0 ? `(${children})` : label}:${length}`;
const floorLengths = (tree) =>
  rewriteTree(tree, (children, label, length) => formatNode(children, label, Math.max(length, 1e-6)));
const collapseShortBranches = (tree) =>
  rewriteTree(tree, (children, label, length) =>
    children.length > 0 && length < 0.005 ? `${children}` : formatNode(children, label, length),
  );

const scenarios = [
  ['No sampling noise', 100, { sites: undefined }],
  ['Strict clock, sampling noise alone', 100, { sd: 0 }],
  ['`sd` 1', 100, { sd: 1 }],
  ['200 sites, zero lengths formatNode as 10⁻⁶', 100, { sites: 200 }, floorLengths],
  ['Branches under 0.005 collapsed into polytomies', 100, {}, collapseShortBranches],
  ['20 tips', 20, {}],
];
printTable(
  ['Independent rates', 'Sparse, bands', 'Sparse, Monte Carlo', 'Complete, bands', 'Complete, Monte Carlo'],
  scenarios.map(([name, tips, change, edit]) => [
    name,
    ...Object.keys(samplings).flatMap((sampling) =>
      formatBandAndMonteCarloRates(runTests(tips, sampling, () => ({ ...independent(), ...change }), edit)),
    ),
  ]),
);
