// Estimates the duration of speciation in one dated clade, with a bootstrap as in Etienne et al. (2014), and a profile.
// Usage: node docs/examples/duration-of-a-clade.js FILE SPECIES [replicates]
import { createReadStream } from 'node:fs';
import { bootstrap, fit, profile, readTrees } from 'cladence';
import { roundNumber } from './statistics.js';

const [file, species, replicates = 200] = process.argv.slice(2);
if (!species) throw new Error('Give the path of a dated tree, and the number of living species in its clade.');

const [tree] = (await readTrees(createReadStream(file))).trees;
const best = await fit(tree, { model: 'protracted', sampling: { scheme: 'count', totalSpecies: Number(species) } });
const { parameters, derived } = await bootstrap(tree, best, { replicates: Number(replicates), seed: 1 });
const { intervals, warnings } = await profile(tree, best);
const formatInterval = (interval) => interval.map((end) => roundNumber(end, 3)).join(' to ');

console.table(
  Object.entries({ ...parameters, ...derived }).map(([name, { estimate, interval }]) => ({
    name,
    estimate: roundNumber(estimate, 3),
    bootstrap: formatInterval(interval),
    profile: formatInterval(intervals[name]),
  })),
);
for (const { message } of [...best.warnings, ...warnings]) console.log(message);
