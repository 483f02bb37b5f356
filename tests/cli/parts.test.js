import { beforeAll, expect, test } from 'vitest';
import { api } from '../support/api.js';
import { expectFailure, getCsv, getOutput, runShell, saveFile } from './command.js';

const [tree] = api.simulate({ model: 'birth-death', parameters: { lambda: 1, mu: 0.5 }, tips: 40, seed: 1 }).trees;
saveFile('tree.nwk', api.writeTrees(tree));
saveFile('molecular.nwk', api.writeTrees(api.simulateRates(tree, { model: 'independent', seed: 1 }).trees));

const studies = {
  bootstrap: 'bootstrap tree.nwk --model birth-death --seed 7',
  adequacy: 'adequacy tree.nwk --model yule --seed 7',
  'ratio-test': 'ratio-test tree.nwk --model birth-death --seed 7',
  corrtest: 'corrtest molecular.nwk --seed 7',
};

beforeAll(async () => {
  for (const [name, study] of Object.entries(studies)) {
    await runShell(`mkdir ${name}`);
    await getOutput(`${study} --first 300 --replicates 700 --workers 2 --save-part ${name}/a`);
    await getOutput(`${study} --replicates 300 --workers 1 --save-part ${name}/b`);
  }
});

test.each(Object.entries(studies))('the joined parts of %s are the whole, to the byte', async (name, study) => {
  const whole = `${study} --replicates 1000 --json`;
  expect(await getOutput(`${whole} --join ${name}`)).toBe(await getOutput(whole));
});

test('a range run alone has the replicates that it has in the whole', async () => {
  const getReplicates = (range) => getCsv(`${studies.bootstrap} --table replicates ${range}`);
  const part = await getReplicates('--first 15 --replicates 5');
  expect(part[0]).toMatchObject({ replicate: '15', name: 'lambda' });
  expect([...part]).toEqual((await getReplicates('--replicates 20')).filter(({ replicate }) => replicate >= 15));
});

test('simulated parts follow one another', async () => {
  const getTrees = (range) => getOutput(`simulate --model yule --parameters lambda=1 --tips 20 --seed 7 ${range}`);
  expect((await getTrees('--count 3')) + (await getTrees('--first 3 --count 4'))).toBe(await getTrees('--count 7'));
});

test.each([
  'simulate --model yule --parameters lambda=1 --tips 20',
  'bootstrap tree.nwk --model yule --replicates 20',
  'corrtest molecular.nwk molecular.nwk --replicates 20 --csv',
])('the seed that is drawn repeats %s', async (args) => {
  const { stdout, stderr } = await runShell(`cladence ${args}`);
  expect(await getOutput(`${args} ${/--seed \d+/.exec(stderr)}`)).toBe(stdout);
});

test.each([
  ['another seed', '', 'bootstrap tree.nwk --model birth-death --seed 8', /other data, options, seed/],
  ['another model', '', 'bootstrap tree.nwk --model yule --seed 7', /other data, options, seed/],
  ['another tree', '', `${studies.bootstrap} --drop t1`, /other data, options, seed/],
  ['no seed', '', 'bootstrap tree.nwk --model birth-death', /--join needs the --seed/],
  ['a smaller study', '', `${studies.bootstrap} --replicates 500`, /goes beyond replicates 0 to 499/],
  ['a missing first part', 'rm parts/b', studies.bootstrap, /No part in "parts" holds replicates 0 to 299/],
  ['a missing last part', 'rm parts/a', studies.bootstrap, /No part in "parts" holds replicates 300 to 999/],
  ['a repeated part', 'cp parts/b parts/c', studies.bootstrap, /repeats replicate 0/],
  ['a truncated part', 'head -c 999 bootstrap/a > parts/a', studies.bootstrap, /parts\/a: This is not a whole/],
  ['a part that never finished', ': > parts/a', studies.bootstrap, /parts\/a: This is not a whole/],
])('a join is refused for %s', async (_, change, study, cause) => {
  await runShell(`rm -rf parts; cp -r bootstrap parts; ${change}`);
  await expectFailure(`${study} --join parts`, 2, cause);
});

test('a part that cannot be saved fails before the work', () =>
  expectFailure(`${studies.bootstrap} --replicates 1e7 --save-part absent/a`, 1, /absent\/a: no such file/));

test('a range needs a seed', () => expectFailure('bootstrap tree.nwk --model yule --first 5', 2, /--first needs/));
