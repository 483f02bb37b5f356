// Times the analyses from 10 tips to a million, and on 10,000 trees, each in a process of its own for its peak memory.
// A cell is the slowest of a random, a caterpillar and a polytomy-rich tree, on its second run where that is quick. At a
// million tips only the random tree is timed. The last column is the longest time without a report of progress.
// Usage: node tests/benchmarks/scaling.js [--workers] [--timeout SECONDS] [job ...]
import { spawnSync } from 'node:child_process';
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as workers from 'cladence';
import { load } from 'cladence/sync';
import { createRandom } from '../support/shapes.js';
import { formatNumber, measureMedian, printTable } from './timing.js';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { workers: { type: 'boolean' }, file: { type: 'string' }, timeout: { type: 'string', default: '15' } },
});
const timeoutMs = 1000 * Number(flags.timeout);
const library = flags.workers ? workers : await load();
let lastProgressTime = 0;
let longestGapMs = 0;

function recordProgress() {
  longestGapMs = Math.max(longestGapMs, performance.now() - lastProgressTime);
  lastProgressTime = performance.now();
}

/** The library, with `onProgress` added to each call's last argument, which must be its options. */
const api = new Proxy(
  {},
  {
    get:
      (_, name) =>
      (...args) =>
        library[name](...args.with(-1, { ...args.at(-1), onProgress: recordProgress })),
  },
);
const birthDeath = { model: 'birth-death', parameters: { lambda: 1, mu: 0.5 } };
const tenReplicates = { replicates: 10, seed: 1 };

const createPerTreeJob =
  (name, options = {}) =>
  (data) =>
  () =>
    Array.isArray(data) ? api.forEachTree(data, name, options) : api[name](data, options);
const createFitJob = (model, more) => (data) => () => api.fit(data, { model, independent: true, ...more });
const createFollowUpJob =
  (name, options = {}) =>
  async (data) => {
    const fit = await createFitJob('birth-death')(data)();
    return () => api[name](data, fit, options);
  };
const getSimulationSize = (data) => ({ tips: [data].flat()[0].tipCount, count: [data].flat().length, seed: 1 });

const createOneTreeJob = (createJob) => (data) => (Array.isArray(data) ? undefined : createJob(data));
const createEditJob = (name, getOptions = () => ({})) =>
  createOneTreeJob((tree) => {
    const options = getOptions(tree);
    return () => api[name](tree, options);
  });
const addRates = async (tree) => (await api.simulateRates(tree, { model: 'independent', sd: 0.3, seed: 1 })).trees[0];
const covariate = { ages: [0, 1, 2, 4, 100], values: [0, 1, -1, 0.5, 0] };

// Each job takes a tree or a set, and returns the call to time.
const jobs = {
  readTrees: (_, bytes) => () => api.readTrees(bytes, {}),
  writeTrees: (data) => () => api.writeTrees(data, {}),
  dropTips: createOneTreeJob((tree) => {
    const names = tree.tipLabels.filter((_, index) => index % 10 === 0);
    return () => library.dropTips(tree, names);
  }),
  extractClade: createEditJob('extractClade', ({ tipLabels }) => ({ tips: [tipLabels[0], tipLabels.at(-2)] })),
  reroot: createEditJob('reroot', () => ({ midpoint: true })),
  rescale: createEditJob('rescale', () => ({ factor: 2 })),
  makeUltrametric: createEditJob('makeUltrametric'),
  dropExtinctTips: createEditJob('dropExtinctTips'),
  splitClades: createEditJob('splitClades', () => ({ age: 1 })),
  checkSuitability: createEditJob('checkSuitability'),
  computeTipRates: createEditJob('computeTipRates'),
  simulateRates: createEditJob('simulateRates', () => ({ model: 'autocorrelated', seed: 1 })),
  dateTree: createOneTreeJob(async (tree) => createEditJob('dateTree', () => ({ seed: 1 }))(await addRates(tree))),
  estimateBranchRates: createOneTreeJob((tree) => {
    const values = { model: 'lineage-shifts', parameters: { lambda: 1, mu: 0.2, sigma: 0.5, shiftRate: 0.05 } };
    return () => api.estimateBranchRates(tree, values, {});
  }),
  summarize: createPerTreeJob('summarize'),
  branchingTimes: createPerTreeJob('branchingTimes'),
  lineagesThroughTime: (data) => () => api.lineagesThroughTime(data, {}),
  estimateBeta: (data) => () => api.estimateBeta(data, { independent: true }),
  corrTest: async (data) => {
    return createPerTreeJob('corrTest')(
      Array.isArray(data) ? await Promise.all(data.map(addRates)) : await addRates(data),
    );
  },
  logLikelihood: (data) => () => api.logLikelihood(data, { ...birthDeath, independent: true }),
  ...Object.fromEntries(
    [
      'birth-death',
      'birth-death-burst',
      'protracted',
      'time-dependent',
      'time-shifts',
      'weibull',
      'coxian',
      'lineage-shifts',
    ].map((model) => [model, createFitJob(model)]),
  ),
  'coxian-extinction': createFitJob('coxian-extinction', { phases: 2 }),
  'environment-dependent': createFitJob('environment-dependent', { covariate }),
  'diversity-dependent': createFitJob('diversity-dependent'),
  'trait-dependent': createOneTreeJob((tree) => {
    const traits = Object.fromEntries(tree.tipLabels.map((label, index) => [label, (index >> 2) % 3 ? 'a' : 'b']));
    return createFitJob('trait-dependent', { traits })(tree);
  }),
  compareModels: (data) => () => api.compareModels(data, { independent: true }),
  combineEstimates: (data) =>
    Array.isArray(data) ? () => api.combineEstimates(data, 'fit', { model: 'birth-death' }) : undefined,
  estimatePulledSpeciation: (data) => () => api.estimatePulledSpeciation(data, { independent: true }),
  testLikelihoodRatio: async (data) => {
    const fits = [await createFitJob('yule')(data)(), await createFitJob('birth-death')(data)()];
    return () => api.testLikelihoodRatio(data, ...fits, tenReplicates);
  },
  samplePosterior: (data) => () => api.samplePosterior(data, { model: 'birth-death', independent: true, seed: 1 }),
  profile: createFollowUpJob('profile'),
  bootstrap: createFollowUpJob('bootstrap', tenReplicates),
  testAdequacy: createFollowUpJob('testAdequacy', tenReplicates),
  'simulate, dated': (data) => () => api.simulate({ ...birthDeath, ...getSimulationSize(data) }),
  'simulate, weibull': (data) => () =>
    api.simulate({ model: 'weibull', parameters: { shape: 0.7, scale: 1 }, ...getSimulationSize(data) }),
};

/** A dated tree whose nodes join `drawChildCount` lineages: any at random, or for a caterpillar always the newest. */
function createDatedNewick(tips, random, { drawChildCount, isCaterpillar }) {
  const lineages = Array.from({ length: tips }, (_, index) => ({ text: `t${index}`, age: 0 }));
  for (let age = 0; lineages.length > 1;) {
    age -= Math.log(random()) / lineages.length ** 1.1;
    const children = Array.from({ length: Math.min(drawChildCount(), lineages.length) }, () => {
      const pick = isCaterpillar ? lineages.length - 1 : Math.floor(random() * lineages.length);
      const child = lineages[pick];
      lineages[pick] = lineages.at(-1);
      lineages.pop();
      return `${child.text}:${(age - child.age).toPrecision(10)}`;
    });
    lineages.push({ text: `(${children.reduce((all, child) => `${all},${child}`)})`, age });
  }
  return `${lineages[0].text};\n`;
}

async function timeOneFile() {
  const bytes = readFileSync(flags.file);
  const before = process.memoryUsage().rss;
  const { trees } = await library.readTrees(bytes);
  const work = await jobs[positionals[0]](trees.length > 1 ? trees : trees[0], bytes);
  if (!work) return console.log('{}');
  lastProgressTime = performance.now();
  longestGapMs = 0;
  const first = await measureMedian(work, 0);
  recordProgress();
  const result = { gapMs: longestGapMs, megabytes: (1024 * process.resourceUsage().maxRSS - before) / 1e6 };
  console.log(JSON.stringify({ ms: first > 500 ? first : await measureMedian(work, 50), ...result }));
}

function timeAll() {
  const random = createRandom(11);
  const shapes = [
    { drawChildCount: () => 2 },
    { drawChildCount: () => 2, isCaterpillar: true },
    { drawChildCount: () => (random() < 0.1 ? 6 : 2) },
  ];
  using directory = mkdtempDisposableSync(join(tmpdir(), 'cladence-'));
  const sizes = {
    10: [10, 1],
    '1,000': [1e3, 1],
    '100,000': [1e5, 1],
    '1,000,000': [1e6, 1],
    '10,000 trees of 20': [20, 1e4],
  };
  const files = Object.values(sizes).map(([tips, count]) =>
    shapes.slice(0, count > 1 || tips === 1e6 ? 1 : 3).map((shape, index) => {
      const file = join(directory.path, `${tips}-${index}.nwk`);
      writeFileSync(file, Array.from({ length: count }, () => createDatedNewick(tips, random, shape)).join(''));
      return file;
    }),
  );
  const measure = (job, file) => {
    const args = [import.meta.filename, job, '--file', file, ...(flags.workers ? ['--workers'] : [])];
    const { stdout, stderr, status, signal } = spawnSync(process.execPath, args, {
      encoding: 'utf8',
      timeout: timeoutMs,
    });
    if (signal) return { note: `over ${flags.timeout} s` };
    if (status !== 0) console.error(`${job} on ${file}: ${stderr.match(/code: '(.*)'/)?.[1]}`);
    return status === 0 ? JSON.parse(stdout) : { note: 'refused' };
  };
  const rows = (positionals.length > 0 ? positionals : Object.keys(jobs)).map((job) => {
    const cells = files.map((group) => group.map((file) => measure(job, file)));
    const formatMaximum = (results, field) => {
      const values = results.flatMap((result) => result[field] ?? []);
      return values.length > 0 ? formatNumber(Math.max(...values)) : '';
    };
    const row = [
      job,
      ...cells.map((results) => results.find(({ note }) => note)?.note ?? formatMaximum(results, 'ms')),
      formatMaximum(cells[3], 'megabytes'),
      formatMaximum(cells.flat(), 'gapMs'),
    ];
    console.error(row.join('  '));
    return row;
  });
  printTable(['ms, by tips', ...Object.keys(sizes), 'MB at a million', 'Longest gap'], rows);
}

await (flags.file ? timeOneFile() : timeAll());
