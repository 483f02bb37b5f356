import { fitWithBothEntries } from './both-entries.js';

console.log(JSON.stringify(await fitWithBothEntries()));
