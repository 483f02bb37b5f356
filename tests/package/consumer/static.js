import { fitYuleRate } from './analysis.js';
import * as cladence from './node_modules/cladence/dist/browser.js';
import { load } from './node_modules/cladence/dist/browser-sync.js';

document.querySelector('output').value = JSON.stringify([await fitYuleRate(cladence), await fitYuleRate(await load())]);
