import * as cladence from 'cladence';
import { load } from 'cladence/sync';
import { fitYuleRate } from './analysis.js';

export const fitWithBothEntries = async () => [await fitYuleRate(cladence), await fitYuleRate(await load())];
