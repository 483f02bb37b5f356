// The published trees and tables that the benchmarks share.
import { extractCovariate, extractTraits, load } from 'cladence/sync';
import { readSharedData } from '../support/shared.js';

export const api = await load();

export const readTree = (name, directory = 'trees') =>
  api.readTrees(readSharedData(`${directory}/${name}.nwk`)).trees[0];
const readTable = (name) => api.readTable(readSharedData(`tables/${name}.csv`));
export const readTraits = (name, tree) => extractTraits(readTable(name), { tree }).traits;
export const readTemperature = () => extractCovariate(readTable('cenozoic-temperature'));

export const whaleSampling = { scheme: 'uniform', fraction: 87 / 89 };
export const coniferSampling = { scheme: 'uniform', fraction: 0.78 };
