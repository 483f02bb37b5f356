import { expect, test } from 'vitest';
import { api } from '../support/api.js';
import { encodeJson, getColumn, getCsv, getJson, getOutput, runCommand, saveFile } from './command.js';
import { formatNewick, simulatedTrees, tree } from './fixtures.js';

const args = 'fit posterior.nex.gz --model yule --per-tree';
const keptTrees = [15, 20, 25].map((index) => simulatedTrees[index]);
const thinned = `${args} --burnin 0.5 --thin 5`;
const small = '((A:1,B:1):1,(C:1.5,D:1.5):0.5);\n';
saveFile('two.nwk', formatNewick(tree) + small);

test('each tree has a row, and the range over trees is labelled as a range', async () => {
  const expected = keptTrees.map((kept) => api.fit(kept, { model: 'yule' }).parameters.lambda);
  const rows = await getCsv(thinned);
  expect(rows.map(({ name }) => name)).toEqual(['tree16', 'tree21', 'tree26']);
  expect(getColumn(rows, 'lambda')).toEqual(expected);
  const spreads = await getCsv(`${thinned} --table spread`);
  expect(spreads.columns).toEqual(['value', 'median', 'rangeLower', 'rangeUpper', 'trees']);
  expect(Number(spreads.find(({ value }) => value === 'lambda').median)).toBe(expected.toSorted((a, b) => a - b)[1]);
  expect((await runCommand(`${thinned} --table spread`)).stderr).toMatch(/not a confidence interval/);
});

test('the interval over a sample is that of combineEstimates', async () => {
  const expected = api.combineEstimates(keptTrees, 'fit', { model: 'yule', level: 0.9 });
  expect((await getJson(`${thinned} --level 0.9`)).combined).toEqual(encodeJson(expected));
  const [row] = await getCsv(`${thinned} --level 0.9 --table combined`);
  expect([row.parameter, Number(row.lower), Number(row.upper)]).toEqual([
    'lambda',
    ...expected.estimates.lambda.interval,
  ]);
});

test('with one topology, the interval of beta is as wide as that of one tree', async () => {
  const { combined } = await getJson('beta --per-tree', formatNewick(tree).repeat(3));
  expect(combined.estimates.beta.interval).toEqual(
    api.estimateBeta(tree).interval.map((end) => expect.closeTo(end, 2)),
  );
});

test('many trees show only the combined estimates, with a hint at the rows', async () => {
  const { stdout, stderr } = await runCommand(`${args} --burnin 5`);
  expect(stdout).toMatch(/^parameter +estimate +lower +upper +betweenTreeShare\nlambda /);
  expect(stderr).toMatch(/kept 25 of 30 trees\n.*--table fit or --csv lists the 25 trees/);
});

test('trees with different tips are not combined', async () => {
  expect(await getJson('fit two.nwk --model yule --per-tree')).not.toHaveProperty('combined');
});

test('a failed tree keeps the other rows', async () => {
  const { stdout, stderr } = await runCommand('fit tree.nwk molecular.nwk --model yule --per-tree --json');
  expect(JSON.parse(stdout).rows).toMatchObject([
    { file: 'tree.nwk', error: null },
    { file: 'molecular.nwk', result: null, error: { code: 'not-ultrametric' } },
  ]);
  expect(stderr).toMatch(/1 of 2 trees.*No result/);
});

test.each([
  ['count:98:32', ['count:98', 'count:32']],
  ['diversified:98:32', ['diversified:98', 'diversified:32']],
  ['uniform:0.5:0.25', ['uniform:0.5', 'uniform:0.25']],
  ['uniform-total:98:32', ['uniform-total:98', 'uniform-total:32']],
  ['stratified:98:32@2:1.2', ['stratified:98@2', 'stratified:32@1.2']],
])('--sampling %s gives each tree its own values', async (sampling, expected) => {
  const rows = await getCsv(`fit two.nwk --model yule --per-tree --sampling ${sampling}`);
  expect(rows.map((row) => row.sampling)).toEqual(expected);
});

test('compare lists each left-out model with its reason and count of trees', async () => {
  const stdout = await getOutput('compare --models yule,birth-death --per-tree', formatNewick(tree) + small.repeat(2));
  expect(stdout).toMatch(/^leftOut +birth-death\ntrees +2\nmessage +AICc .*--criterion/m);
  expect(stdout).toMatch(/^model +hypothesis +trees +bestShare.*\nyule +constant +3 /m);
});
