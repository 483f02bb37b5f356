// Our time beside the peers', through cladence/sync with default options.
// Usage: npm run bench [-- --no-peers]
import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { hasShared, readSharedData } from '../support/shared.js';
import { timePeers } from './peers.js';
import { api, coniferSampling, readTemperature, readTraits, readTree, whaleSampling } from './published.js';
import { formatNumber, measureRepeatedly, printTable } from './timing.js';

const bindCall =
  (name, ...args) =>
  () =>
    api[name](...args);
const bindFit = (treeName, options) => bindCall('fit', readTree(treeName), options);

function bindBranchRates(treeName, sampling) {
  const tree = readTree(treeName);
  return () => api.estimateBranchRates(tree, api.fit(tree, { model: 'lineage-shifts', sampling }));
}

function bindTraitFit(treeName, tableName) {
  const tree = readTree(treeName);
  return bindCall('fit', tree, { model: 'trait-dependent', traits: readTraits(tableName, tree) });
}

const bindMolecular = (name) =>
  bindCall(name, readTree('dosreis-mammals', 'corrtest'), {
    outgroup: readSharedData('corrtest/dosreis-mammals.outgroup.txt').toString(),
  });

const clocks = {
  speciation: { model: 'weibull', parameters: { shape: 0.7, scale: 1 } },
  extinction: { model: 'exponential', parameters: { rate: 0.2 } },
};
const exponentialPrior = { distribution: 'exponential', rate: 10 };

// Each job: its title, the fastest peer with its recorded milliseconds, a function that returns the call to time, and
// the key under which peers.R times it, if it does.
const simulations = [
  [
    '1,000 trees of 100 tips, Weibull speciation with extinction',
    'TreeSimGM 2.5',
    96240,
    () => bindCall('simulate', { ...clocks, tips: 100, count: 1000, seed: 1 }),
  ],
  [
    '1,000 trees of 100 tips, `birth-death`',
    'castor',
    127,
    () =>
      bindCall('simulate', {
        model: 'birth-death',
        parameters: { lambda: 1, mu: 0.5 },
        tips: 100,
        age: 8,
        count: 1000,
        seed: 1,
      }),
    'simulate-dated',
  ],
];
const analyses = [
  [
    'Read vascular plants (31,749 tips)',
    'castor',
    40,
    () => bindCall('readTrees', readSharedData('trees/vascular-plants.nwk')),
    'read',
  ],
  [
    'β with its interval, vascular plants',
    'treestats 1.70',
    51,
    () => bindCall('estimateBeta', readTree('vascular-plants')),
  ],
  [
    '`coxian`, Magnoliidae',
    'matrixdist 1.1.9',
    2117,
    () => bindCall('fit', api.extractClade(readTree('vascular-plants'), { label: 'Magnoliidae' }), { model: 'coxian' }),
  ],
  [
    '`birth-death`, vascular plants',
    'castor',
    44,
    () => bindFit('vascular-plants', { model: 'birth-death' }),
    'birth-death-large',
  ],
  [
    '`birth-death`, conifers',
    'castor',
    2.8,
    () => bindFit('conifers', { model: 'birth-death', sampling: coniferSampling }),
    'birth-death-small',
  ],
  [
    '`birth-death-burst`, conifers',
    'castor',
    5794,
    () => bindFit('conifers', { model: 'birth-death-burst', sampling: coniferSampling }),
  ],
  [
    '`protracted`, primates',
    'PBD 1.5',
    73849,
    () => bindFit('primates-fabre', { model: 'protracted', sampling: { scheme: 'count', totalSpecies: 376 } }),
  ],
  [
    '`lineage-shifts` and its branch rates, whales',
    'geiger 2.0 MEDUSA',
    1300,
    () => bindBranchRates('whales', whaleSampling),
  ],
  ['The same, conifers', 'geiger 2.0 MEDUSA', 52900, () => bindBranchRates('conifers', coniferSampling)],
  ['`trait-dependent`, Liolaemidae', 'diversitree 0.10', 3800, () => bindTraitFit('liolaemidae', 'liolaemidae-parity')],
  [
    '`trait-dependent`, 5,000 simulated tips',
    'castor 1.8.5',
    10100,
    () => bindTraitFit('simulated-trait-5000', 'simulated-trait-5000'),
  ],
  [
    '`time-dependent`, whales, `beta` 0',
    'RPANDA 2.4',
    2270,
    () => bindFit('whales', { model: 'time-dependent', sampling: whaleSampling, fixed: { beta: 0 } }),
  ],
  [
    '`environment-dependent`, whales, temperature, `beta` 0',
    'RPANDA 2.4',
    9770,
    () =>
      bindFit('whales', {
        model: 'environment-dependent',
        covariate: readTemperature(),
        sampling: whaleSampling,
        fixed: { beta: 0 },
      }),
  ],
  [
    '`time-shifts`, conifers',
    'TreePar 3.3',
    19100,
    () => bindFit('conifers', { model: 'time-shifts', sampling: coniferSampling }),
  ],
  [
    '`diversity-dependent`, whales, 89 species',
    'DDD 5.2',
    2090,
    () => bindFit('whales', { model: 'diversity-dependent', sampling: { scheme: 'count', totalSpecies: 89 } }),
  ],
  [
    '`estimatePulledSpeciation`, conifers',
    'castor 1.8.5',
    650,
    () => bindCall('estimatePulledSpeciation', readTree('conifers')),
  ],
  [
    '`samplePosterior`, `birth-death`, conifers',
    'TESS 2.1',
    4800,
    () =>
      bindCall('samplePosterior', readTree('conifers'), {
        model: 'birth-death',
        sampling: coniferSampling,
        priors: { lambda: exponentialPrior, mu: exponentialPrior },
        seed: 1,
      }),
  ],
  ['CorrTest, mammals', "the authors' script", 95, () => bindMolecular('corrTest')],
  ['`dateTree` with intervals, mammals', 'R3F', 420, () => bindMolecular('dateTree')],
];

if (!hasShared) console.log('The published trees are absent, so the rows that need them are skipped.\n');
const peerTimes = process.argv.includes('--no-peers') ? [] : await timePeers();
const rows = [];
for (const [title, peerName, recordedMs, createCall, key] of [...(hasShared ? analyses : []), ...simulations]) {
  const peers = peerTimes.filter(({ job }) => job === key);
  if (!peers.some(({ peer }) => peer === peerName)) peers.push({ peer: `${peerName}*`, ms: recordedMs });
  const [fastest] = peers.sort((a, b) => a.ms - b.ms);
  const { firstMs, medianMs } = await measureRepeatedly(createCall());
  rows.push([
    title,
    formatNumber(medianMs),
    formatNumber(firstMs),
    fastest.peer,
    formatNumber(fastest.ms),
    `${formatNumber(fastest.ms / medianMs)}×`,
  ]);
}
printTable(['Job', 'Our ms', 'First call', 'Fastest peer', 'Its ms', 'Ratio'], rows);

const distDirectory = new URL('../../dist/', import.meta.url);
const downloadBytes = readdirSync(distDirectory)
  .filter((file) => /^(browser(?!-sync).*\.js|worker\.js|cladence\.wasm)$/.test(file))
  .reduce((sum, file) => sum + gzipSync(readFileSync(new URL(file, distDirectory))).length, 0);
console.log(`The download is ${formatNumber(downloadBytes / 1000)} KB, gzipped.`);
