// The jobs that users wait for, through cladence/sync, in seconds. Replicates are scaled to 1,000 from a few.
// Usage: node tests/benchmarks/whole-analysis.js
import { api, coniferSampling, readTree, whaleSampling } from './published.js';
import { formatNumber, measureOnce, printTable } from './timing.js';

const formatSeconds = (ms) => (Number.isNaN(ms) ? 'refused' : formatNumber(ms / 1000));

async function measureThousand(name, tree, fit, replicates) {
  const run = (count) => measureOnce(() => api[name](tree, fit, { replicates: count, seed: 1 }));
  try {
    const [one, many] = [await run(1), await run(replicates + 1)];
    return one.ms + (1000 * (many.ms - one.ms)) / replicates;
  } catch (error) {
    if (error.code !== 'limit') throw error;
    return Number.NaN;
  }
}

const rows = [];
for (const [treeName, sampling, replicates, hasProfile] of [
  ['whales', whaleSampling, 100, true],
  ['conifers', coniferSampling, 50, true],
  ['vascular-plants', undefined, 3, false],
]) {
  const tree = readTree(treeName);
  const comparison = await measureOnce(() => api.compareModels(tree, { sampling }));
  for (const model of ['coxian-extinction', 'lineage-shifts']) {
    const fit = comparison.result.rows.find((row) => row.model === model);
    const profileMs = hasProfile ? (await measureOnce(() => api.profile(tree, fit))).ms : undefined;
    const times = [
      comparison.ms,
      profileMs,
      await measureThousand('bootstrap', tree, fit, replicates),
      await measureThousand('testAdequacy', tree, fit, replicates),
    ];
    const totalMs = times.reduce((sum, ms = 0) => sum + ms, 0);
    rows.push([
      treeName,
      `\`${model}\``,
      ...[...times, totalMs].map((ms) => (ms === undefined ? '' : formatSeconds(ms))),
    ]);
  }
}
printTable(['Tree', 'Model', 'Default table', 'Profile', 'Bootstrap', 'Adequacy', 'Total'], rows);

const conifers = readTree('conifers');
const shiftAges = Array.from({ length: 100 }, (_, index) => (api.summarize(conifers).height * (index + 1)) / 101);
const { trees: smallTrees } = api.simulate({
  model: 'birth-death',
  parameters: { lambda: 1, mu: 0.5 },
  tips: 20,
  count: 10_000,
  seed: 1,
});
const fits = [
  [
    '`birth-death`, vascular plants, `count` of 350,000',
    readTree('vascular-plants'),
    { model: 'birth-death', sampling: { scheme: 'count', totalSpecies: 350_000 } },
  ],
  ['`episodic` with 100 shifts, conifers', conifers, { model: 'episodic', shiftAges, sampling: coniferSampling }],
  ['Pooled `birth-death-burst`, 10,000 trees of 20 tips', smallTrees, { model: 'birth-death-burst' }],
];
const fitRows = [];
for (const [title, data, options] of fits)
  fitRows.push([title, formatSeconds((await measureOnce(() => api.fit(data, options))).ms)]);
printTable(['Fit', 'Seconds'], fitRows);
