// Evaluates `dateTree` and CorrTest's `rateVariation` on simulated trees, and prints the tables of docs/dating.md.
// Usage: node tests/studies/dating.js coverage [trees for each row]
//        node tests/studies/dating.js chronos [trees for each row], with Rscript and ape on the PATH
import { execFileSync } from 'node:child_process';
import { load } from 'cladence/sync';
import {
  computeAges,
  drawCalibrations,
  listCladeTips,
  listInternalNodes,
  simulateMolecularTree,
} from '../support/dating.js';
import { createRandom } from '../support/shapes.js';
import { formatPercent, printHeader, printRow } from './tables.js';

const api = await load();
const [study = 'coverage', countArgument] = process.argv.slice(2);
const random = createRandom(1);
const drawUniform = (low, high) => low + (high - low) * random();
let lastSeed = 0;

// The ranges of Tao et al. (2019), with ν per root age.
const clocks = {
  independent: () => ({ model: 'independent', sd: drawUniform(0.1, 0.4) }),
  autocorrelated: () => ({ model: 'autocorrelated', nu: drawUniform(0.04, 1.2) }),
};
const strongClocks = {
  independent: () => ({ model: 'independent', sd: 1 }),
  autocorrelated: () => ({ model: 'autocorrelated', nu: 3 }),
};

const contains = ([lower, upper], value) => lower <= value && value <= upper;

/** Returns nothing where CorrTest is undefined. */
function checkNuInterval(tree, nu) {
  try {
    return [contains(api.corrTest(tree).rateVariation.interval, nu)];
  } catch (error) {
    if (error.code === 'too-few-tips') return [];
    throw error;
  }
}

function measureCoverage({ tips = 100, shape, sites, passesSites = true, treeCount }, drawClock) {
  const outcomes = { relative: [], calibrated: [], nu: [] };
  for (let index = 0; index < treeCount; index++) {
    const clock = { ...drawClock(), sites };
    const { tree, trueAges } = simulateMolecularTree(api, { tips, shape, clock, seed: ++lastSeed });
    const nodes = listInternalNodes(tree).slice(1);
    const checkAgeIntervals = (calibrations) => {
      const { intervals } = api.dateTree(tree, {
        calibrations,
        sites: passesSites ? sites : undefined,
        seed: lastSeed,
      });
      return nodes.map((node) => contains(intervals[node], trueAges[node]));
    };
    outcomes.relative.push(...checkAgeIntervals([]));
    outcomes.calibrated.push(...checkAgeIntervals(drawCalibrations(tree, trueAges, 1 + (index % 5), random)));
    outcomes.nu.push(...checkNuInterval(tree, clock.nu ?? 0));
  }
  return Object.values(outcomes).map(formatPercent);
}

function studyCoverage(treeCount) {
  const scenarios = [
    ['No sampling noise', {}],
    ['1,000 sites', { sites: 1000 }],
    ['1,000 sites, `sites` omitted', { sites: 1000, passesSites: false }],
    ['200 sites', { sites: 200 }],
    ['200 sites, `sites` omitted', { sites: 200, passesSites: false }],
    ['1% of species sampled', { sites: 1000, shape: 'sparse' }],
    ['Caterpillar, 50 tips', { sites: 1000, shape: 'caterpillar', tips: 50 }],
    ['10 tips', { sites: 1000, tips: 10 }],
    ['1,000 tips', { sites: 1000, tips: 1000, treeCount: treeCount / 4 }],
    ['`sd` 1, or ν 3', { sites: 1000 }, strongClocks],
    ['Caterpillar, 1,000 tips', { sites: 1000, shape: 'caterpillar', tips: 1000, treeCount: treeCount / 20 }],
  ];
  const measures = ['relative ages', 'calibrated ages', 'ν'];
  printHeader('Trees', ...Object.keys(clocks).flatMap((name) => measures.map((measure) => `${name}: ${measure}`)));
  for (const [name, scenario, rowClocks = clocks] of scenarios) {
    printRow(name, ...Object.values(rowClocks).flatMap((clock) => measureCoverage({ treeCount, ...scenario }, clock)));
  }
}

/** Returns the trees that `chronos` dates with its defaults, apart from `model`, and its processor time in ms. */
function runChronos(trees, model) {
  const script = `
    trees <- ape::read.tree(file("stdin"))
    set.seed(1)
    control <- ape::chronos.control(nb.rate.cat = ${model === 'clock' ? 1 : 10})
    time <- system.time(dated <- lapply(trees, function(tree) suppressWarnings(
      ape::chronos(tree, model = "${model === 'clock' ? 'discrete' : model}", quiet = TRUE, control = control))))
    writeLines(c(format(1000 * time[["user.self"]]), sapply(dated, ape::write.tree)))`;
  const output = execFileSync('Rscript', ['-e', script], { input: api.writeTrees(trees), encoding: 'utf8' });
  const [ms, ...lines] = output.trim().split('\n');
  return { trees: api.readTrees(lines.join('\n')).trees, ms: Number(ms) };
}

function runDateTree(trees, sites) {
  const start = process.cpuUsage();
  const dated = trees.map((tree) => api.dateTree(tree, { sites, seed: 1 }).tree);
  return { trees: dated, ms: process.cpuUsage(start).user / 1000 };
}

/** The absolute error of each internal node but the root, as a share of its true age. Clades are matched by tips. */
function computeRelativeErrors({ tree, trueAges }, dated) {
  const listKeys = (someTree) => listCladeTips(someTree).map((tips) => tips.toSorted().join());
  const ages = computeAges(dated);
  const estimates = new Map(listKeys(dated).map((key, node) => [key, ages[node]]));
  const keys = listKeys(tree);
  return listInternalNodes(tree)
    .slice(1)
    .map((node) => Math.abs(estimates.get(keys[node]) / trueAges[node] - 1));
}

function compareWithChronos(treeCount) {
  const sites = 1000;
  const samples = Object.values(clocks).map((drawClock) =>
    Array.from({ length: treeCount }, () =>
      simulateMolecularTree(api, { tips: 50, clock: { ...drawClock(), sites }, seed: ++lastSeed }),
    ),
  );
  const methods = [
    ['`dateTree`', (trees) => runDateTree(trees, sites)],
    ['`chronos`, correlated (its default)', (trees) => runChronos(trees, 'correlated')],
    ['`chronos`, strict clock', (trees) => runChronos(trees, 'clock')],
    // This model takes about 10 s for each tree.
    ['`dateTree`, first 5 trees', (trees) => runDateTree(trees, sites), 5],
    ['`chronos`, relaxed, first 5 trees', (trees) => runChronos(trees, 'relaxed'), 5],
  ];
  printHeader('Method', ...Object.keys(clocks).map((name) => `Error, ${name}`), 'ms for each tree');
  for (const [name, run, count = treeCount] of methods) {
    let totalMs = 0;
    const cells = samples.map((fullSample) => {
      const sample = fullSample.slice(0, count);
      const { trees, ms } = run(sample.map(({ tree }) => tree));
      totalMs += ms;
      const errors = sample.flatMap((truth, index) => computeRelativeErrors(truth, trees[index])).sort((a, b) => a - b);
      return [0.5, 0.9].map((share) => (100 * errors[Math.floor(share * errors.length)]).toFixed(1)).join(' / ');
    });
    printRow(name, ...cells, (totalMs / (samples.length * count)).toPrecision(3));
  }
}

if (study === 'chronos') compareWithChronos(Number(countArgument ?? 100));
else studyCoverage(Number(countArgument ?? 200));
