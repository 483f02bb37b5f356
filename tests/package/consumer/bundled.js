import { fitWithBothEntries } from './both-entries.js';

document.querySelector('output').value = JSON.stringify(await fitWithBothEntries());
