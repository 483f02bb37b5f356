import { describe, expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { getSharedPath, hasShared } from '../support/shared.js';
import { encodeJson, expectFailure, getColumn, getCsv, getJson, getOutput, runCommand, saveFile } from './command.js';
import { formatNewick, molecular, tree } from './fixtures.js';

test('corrtest gives nu with its interval', async () => {
  const { nu, interval } = api.corrTest(molecular).rateVariation;
  const [row] = await getCsv('corrtest molecular.nwk');
  expect([row.nu, row['nu.lower'], row['nu.upper']].map(Number)).toEqual([nu, ...interval]);
});

describe('date', () => {
  const calibrations = [
    { tips: ['t1', 't40'], min: 90, max: 100 },
    { tips: ['t1', 't2'], min: 1 },
  ];
  const args = 'date molecular.nwk --calibrations t1:t40=90:100,t1:t2=1: --seed 1';
  const dating = api.dateTree(molecular, { calibrations, samples: 3, seed: 1 });

  test('writes the dated tree, from calibrations in flags or in a table', async () => {
    expect(await getOutput(args)).toBe(formatNewick(dating.tree));
    saveFile('fossils.csv', 'tip1,tip2,min,max\nt1,t40,90,100\nt1,t2,1,\n');
    expect(await getOutput('date molecular.nwk --calibrations-file fossils.csv --seed 1 --format nexus')).toBe(
      api.writeTrees(dating.tree, { format: 'nexus' }),
    );
  });

  test('tabulates the ages of nodes and of calibrations', async () => {
    expect(getColumn(await getCsv(args), 'upper')).toEqual(dating.intervals.map(([, upper]) => upper));
    const expected = dating.calibratedNodes.map((node) => dating.ages[node]);
    expect(getColumn(await getCsv(`${args} --table calibrations`), 'age')).toEqual(expected);
    expect(await getJson(args)).toMatchObject({ tree: formatNewick(dating.tree).trim(), ages: [...dating.ages] });
  });

  test('writes a sample of dated trees, which carries the dating error into the rates', async () => {
    const sample = await getOutput(`${args} --samples 3`);
    expect(sample).toBe(formatNewick(dating.sampleTrees));
    const { combined } = await getJson('fit --model yule --per-tree', sample);
    expect(combined.estimates.lambda.betweenTreeShare).toBeGreaterThan(0);
  });

  test('reports relative ages as such', async () => {
    const { stdout, stderr } = await runCommand('date molecular.nwk --outgroup t40');
    expect(api.summarize(parseTree(stdout))).toMatchObject({ tips: 39, height: expect.closeTo(1, 9) });
    expect(stderr).toMatch(/ages are relative/);
  });

  test('names an invalid calibration', () =>
    expectFailure(
      'date molecular.nwk --calibrations t1:t40=9:,t1:t2=5:4',
      2,
      /--calibrations \(entry 2\) has a min of 5/,
    ));

  test.skipIf(!hasShared)('takes a published tree to a table of models in one pipeline', async () => {
    const stem = getSharedPath('data', 'corrtest', 'dosreis-mammals');
    const rows = await getCsv(
      `date ${stem}.nwk --outgroup-file ${stem}.outgroup.txt | cladence compare --models yule,birth-death`,
    );
    expect(getColumn(rows, 'tips')).toEqual([271, 271]);
  });
});

describe('clades', () => {
  const age = 0.7 * api.summarize(tree).height;
  const { clades } = api.splitClades(tree, { age, minTips: 5 });
  const totalSpecies = Object.fromEntries(clades.map(({ name }, index) => [name, 50 + index]));
  saveFile('totals.csv', ['clade,species', ...Object.entries(totalSpecies)].join('\n'));
  const args = `clades tree.nwk --age ${age} --min-tips 5 --totals totals.csv --scheme count --models yule,birth-death`;

  test('gives a row for each clade and model', async () => {
    const { rows } = api.fitClades(clades, { models: ['yule', 'birth-death'], totalSpecies, scheme: 'count' });
    expect(clades.length).toBeGreaterThan(1);
    expect((await getJson(args)).rows).toEqual(encodeJson(rows));
    const table = await getCsv(args);
    expect(getColumn(table, 'totalSpecies')).toEqual(rows.map((row) => row.totalSpecies));
    expect(getColumn(table, 'lambda.upper')).toEqual(rows.map(({ estimates }) => estimates.lambda.interval[1]));
    expect(await getOutput(args)).toMatch(
      /^clade +tips +totalSpecies +crownAge +stemAge +model .*\n.* lambda=[\d.]+ \[[\d.]+, [\d.]+\]/,
    );
  });

  test('cuts by genus or by groups, and lists what it skips', async () => {
    saveFile('genera.nwk', '((((A_a:1,A_b:1):1,A_c:2):1,(A_d:1.5,A_e:1.5):1.5):2,((B_a:1,C_a:1):1,B_b:2):3);');
    const { stdout, stderr } = await runCommand('clades genera.nwk --genus --min-tips 2 --models yule');
    expect(stdout).toMatch(/^clade +A\ntips +5\n/);
    expect(stderr).toMatch(/skipped 1 below --min-tips and 1 that are not monophyletic/);
    saveFile('groups.csv', 'tip,family\nA_a,X\nB_a,X\n');
    expect([...(await getCsv('clades genera.nwk --groups groups.csv --min-tips 2 --table skipped'))]).toMatchObject([
      { clade: 'X', code: 'not-monophyletic' },
    ]);
  });

  test('needs a way to cut the tree', () => expectFailure('clades tree.nwk', 2, /Give --age, --genus or --groups/));
});
