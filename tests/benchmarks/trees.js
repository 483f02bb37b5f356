// Times reading, writing and editing: the least of several runs, since a busy machine only adds.
import { gzipSync } from 'node:zlib';
import { readTrees } from 'cladence';
import { load } from 'cladence/sync';
import { createRandom, formatNewick, randomShape } from '../support/shapes.js';
import { hasShared, readSharedData } from '../support/shared.js';
import { createCaterpillarText } from '../support/trees.js';

const api = await load();
const random = createRandom(1);

async function time(job, runs, work) {
  let least = Number.POSITIVE_INFINITY;
  for (let run = 0; run < runs; ++run) {
    const started = performance.now();
    await work();
    least = Math.min(least, performance.now() - started);
  }
  console.log(`${job.padEnd(44)} ${least.toFixed(1).padStart(8)} ms`);
}

/** Each split has `fan` children, or as near as the tips allow. */
function fanText(first, tips, fan) {
  const length = random().toFixed(6);
  if (tips === 1) return `t${first}:${length}`;
  const each = Math.ceil(tips / fan);
  const children = [];
  for (let done = 0; done < tips; done += each) children.push(fanText(first + done, Math.min(each, tips - done), fan));
  return `(${children}):${length}`;
}

if (hasShared) {
  const bytes = readSharedData('trees/vascular-plants.nwk');
  await time('read vascular-plants.nwk', 100, () => api.readTrees(bytes));
}

const small = Buffer.from(Array.from({ length: 10_000 }, () => formatNewick(randomShape(20, random))).join('\n'));
await time('read 10,000 trees of 20 tips', 10, () => api.readTrees(small));
const { trees } = api.readTrees(small);
await time('write them', 10, () => api.writeTrees(trees));

const million = 1_000_000;
const shapes = {
  balanced: () => `${fanText(0, million, 2)};`,
  caterpillar: () => createCaterpillarText(million),
  polytomies: () => `[&R]${fanText(0, million, 100)};`,
};
const tenth = Array.from({ length: million / 10 }, (_, index) => `t${10 * index}`);
for (const [shape, make] of Object.entries(shapes)) {
  const bytes = Buffer.from(make());
  const [tree] = api.readTrees(bytes).trees;
  const jobs = {
    read: () => api.readTrees(bytes),
    write: () => api.writeTrees(tree),
    extractClade: () => api.extractClade(tree, { tips: ['t0', 't400000'] }),
    'dropTips, a tenth': () => api.dropTips(tree, tenth),
    'reroot, outgroup': () => api.reroot(tree, { outgroup: ['t0'] }),
    'reroot, midpoint': () => api.reroot(tree, { midpoint: true }),
    rescale: () => api.rescale(tree, { height: 1 }),
    makeUltrametric: () => api.makeUltrametric(tree, { tolerance: 1 }),
  };
  for (const [job, work] of Object.entries(jobs)) await time(`a million tips, ${shape}: ${job}`, 5, work);
}

const annotated = () => formatNewick(randomShape(300, random)).replaceAll(':', () => `[&rate=${random()}]:`);
const hundred = Array.from({ length: 100 }, annotated).join('\n');
const posterior = new Blob(Array(100).fill(hundred));
const gzipped = new Blob([gzipSync(await posterior.arrayBuffer(), { level: 1 })]);
await time(`stream ${Math.round(posterior.size / 1e6)} MB, thin 10`, 3, () => readTrees(posterior, { thin: 10 }));
await time('the same, with a burn-in of 0.1', 3, () => readTrees(posterior, { thin: 10, burnin: 0.1 }));
await time('the same, gzipped', 3, () => readTrees(gzipped, { thin: 10 }));

const star = (nodes) => `(${','.repeat(nodes - 2)});`;
const pastLimits = {
  'nodes in a tree': star(20_000_001),
  'nodes kept': star(10_000).repeat(10_001),
  'trees kept': star(3).repeat(2_000_001),
};
for (const [limit, text] of Object.entries(pastLimits)) {
  await time(`refuse too many ${limit}`, 3, () => readTrees(text).catch(() => {}));
}
