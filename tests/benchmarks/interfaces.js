// The cost of each interface: the command line as a whole process, and the async entry beside the sync one.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as cladence from 'cladence';
import { load } from 'cladence/sync';
import { projectRoot } from '../../js/scripts/shell.js';
import { formatNumber, measureMedian, printTable } from './timing.js';

const directory = mkdtempSync(join(tmpdir(), 'cladence-bench-'));
process.on('exit', () => rmSync(directory, { recursive: true }));
writeFileSync(
  join(directory, 'peak.cjs'),
  "process.on('exit', () => require('fs').writeSync(3, String(process.resourceUsage().maxRSS)));",
);

/** Runs Node, with its output going to a file, and gives its peak memory in MB. */
function runNode(args, outputName = 'output') {
  const file = openSync(join(directory, outputName), 'w');
  const settings = { cwd: directory, stdio: ['ignore', file, 'pipe', 'pipe'] };
  const { status, stderr, output } = spawnSync(process.execPath, ['-r', './peak.cjs', ...args], settings);
  closeSync(file);
  if (status !== 0) throw new Error(`${args.join(' ')}: ${stderr}`);
  return Number(output[3]) / 1024;
}

const getCliArguments = (line) => [join(projectRoot, 'dist', 'cli.js'), ...line.split(' ')];

async function measureProcess(args) {
  let peak;
  const time = await measureMedian(() => {
    peak = runNode(args);
  }, 500);
  return `${formatNumber(time)} ms, ${Math.round(peak)} MB`;
}

const sizes = {
  '10 tips': '--tips 10',
  '1,000 tips': '--tips 1000',
  '100,000 tips': '--tips 100000',
  '1,000,000 tips': '--tips 1000000',
  '10,000 trees of 100 tips': '--tips 100 --count 10000',
};
const getSimulationCommand = (size) => `simulate --model birth-death --parameters lambda=1,mu=0.5 --seed 1 ${size}`;

async function timeCommands() {
  const inputs = Object.values(sizes).map((size, index) => {
    const [dated, molecular] = [`dated${index}`, `molecular${index}`];
    runNode(getCliArguments(getSimulationCommand(size)), dated);
    // In a process of its own, since a child's peak memory starts from its parent's.
    const script = `const { load } = await import(${JSON.stringify(import.meta.resolve('cladence/sync'))});
      const api = await load();
      const { trees } = api.readTrees(fs.readFileSync('${dated}'));
      const withRates = (tree, seed) => api.simulateRates(tree, { model: 'autocorrelated', seed }).trees;
      process.stdout.write(api.writeTrees(trees.flatMap(withRates)));`;
    runNode(['--input-type=module', '-e', `import fs from 'node:fs'; ${script}`], molecular);
    return { size, dated, molecular, each: size.includes('--count') ? ' --per-tree --csv' : '' };
  });
  const commands = {
    summarize: ({ dated, each }) => `summarize ${dated}${each}`,
    beta: ({ dated, each }) => `beta ${dated}${each}`,
    'fit, birth-death': ({ dated, each }) => `fit ${dated} --model birth-death${each}`,
    'compare, 3 models': ({ dated, each }) => `compare ${dated} --models yule,birth-death,weibull${each}`,
    corrtest: ({ molecular, each }) => `corrtest ${molecular}${each}`,
    simulate: ({ size }) => getSimulationCommand(size),
    'bootstrap, 10 replicates': ({ dated }) =>
      `bootstrap ${dated} --model birth-death --replicates 10 --seed 1 --independent`,
    'adequacy, 10 replicates': ({ dated }) =>
      `adequacy ${dated} --model birth-death --replicates 10 --seed 1 --independent`,
  };
  const rows = [];
  for (const [name, getCommandLine] of Object.entries(commands)) {
    const cells = [];
    for (const input of inputs) cells.push(await measureProcess(getCliArguments(getCommandLine(input))));
    rows.push([name, ...cells]);
  }
  printTable(['Command', ...Object.keys(sizes)], rows);
  console.log(`Node alone takes ${await measureProcess(['-e', '0'])}.\n`);
}

async function timeSmallCalls(api) {
  const [tree] = api.readTrees(readFileSync(join(directory, 'dated0'))).trees;
  const calls = {
    readTrees: (library) => library.readTrees('((A:1,B:1):1,C:2);'),
    summarize: (library) => library.summarize(tree),
    fit: (library) => library.fit(tree, { model: 'birth-death' }),
  };
  const rows = [];
  for (const [name, call] of Object.entries(calls)) {
    const [sync, async] = [await measureMedian(() => call(api), 500), await measureMedian(() => call(cladence), 500)];
    rows.push([name, formatNumber(sync), formatNumber(async), formatNumber(async - sync)]);
  }
  printTable(['Small call', 'Sync, ms', 'Async, ms', 'Overhead, ms'], rows);
}

async function timeBatches(api) {
  const source = { model: 'birth-death', parameters: { lambda: 1, mu: 0.5 }, tips: 100, seed: 1 };
  const { trees } = api.simulate({ ...source, count: 2000 });
  const [large] = api.simulate({ ...source, tips: 1000 }).trees;
  const fit = api.fit(trees[0], { model: 'birth-death' });
  const calls = {
    'simulate, 10,000 trees': (library) => library.simulate({ ...source, count: 10_000 }),
    'bootstrap, 2,000 replicates': (library) => library.bootstrap(trees[0], fit, { replicates: 2000, seed: 1 }),
    'forEachTree, 2,000 fits': (library) => library.forEachTree(trees, 'fit', { model: 'birth-death' }),
    'compareModels, 1,000 tips': (library) => library.compareModels(large),
    'samplePosterior, protracted': (library) => library.samplePosterior(trees[0], { model: 'protracted', seed: 1 }),
  };
  const times = Object.keys(calls).map(() => []);
  for (const workers of [0, 1, 2]) {
    if (workers > 0) cladence.configure({ workers });
    for (const [index, call] of Object.values(calls).entries()) {
      times[index].push(await measureMedian(() => call(workers > 0 ? cladence : api), 1500));
    }
  }
  const rows = Object.keys(calls).map((name, index) => {
    const [sync, one, two] = times[index];
    return [name, formatNumber(sync), formatNumber(one), formatNumber(two), `${(sync / two).toFixed(2)}×`];
  });
  printTable(['Batch', 'Sync, ms', 'One worker, ms', 'Two workers, ms', 'Gain over sync'], rows);
}

await timeCommands();
const api = await load();
await timeSmallCalls(api);
await timeBatches(api);
