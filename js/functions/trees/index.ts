export { readBranchingTimes } from './ages-file.js';
export { selectClade, splitClades } from './clades.js';
export { dropExtinctTips, dropOutgroup, dropTips, extractClade, makeUltrametric, reroot, rescale } from './edits.js';
export { readTrees } from './files.js';
export { readTable } from './table.js';
export { writeTrees } from './write.js';
