// Simulated data that the tests of the command line share, saved in their working directory.
import { gzipSync } from 'node:zlib';
import { api } from '../support/api.js';
import { saveFile } from './command.js';

export const source = { model: 'birth-death', parameters: { lambda: 1, mu: 0.5 }, tips: 40, seed: 1 };
export const simulatedTrees = api.simulate({ ...source, count: 30 }).trees;
export const [tree] = simulatedTrees;
export const [molecular] = api.simulateRates(tree, { model: 'autocorrelated', seed: 1 }).trees;
export const fit = api.fit(tree, { model: 'birth-death' });

export const formatNewick = (trees) => api.writeTrees(trees, { annotations: false });

saveFile('tree.nwk', formatNewick(tree));
saveFile('molecular.nwk', api.writeTrees(molecular));
saveFile('posterior.nex.gz', gzipSync(api.writeTrees(simulatedTrees, { format: 'nexus' })));
saveFile('fit.json', JSON.stringify(fit));
