import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { projectRoot } from '../../js/scripts/shell.js';
import { api, parseTree } from '../support/api.js';
import { encodeJson, expectFailure, getColumn, getCsv, getJson, getOutput, runCommand, saveFile } from './command.js';
import { formatNewick, tree } from './fixtures.js';

const settings = api.describeModels().flatMap(({ settingDescriptions }) => settingDescriptions);
const traits = Object.fromEntries(tree.tipLabels.map((tip, index) => [tip, index % 10 < 5 ? 'forest' : 'open']));
const traitRows = Object.entries(traits).map(([tip, state]) => `${tip};${state};red\r\n`);
saveFile('traits.csv', `\ufeffspecies;habitat;colour\r\n${traitRows.join('')}t999;open;red\r\n`);
const traitFlags = '--traits traits.csv --traits-column habitat';

test('every declared setting has a flag', async () => {
  const help = await getOutput('fit --help');
  for (const { name } of settings) expect(help).toContain(`  --${name.replace(/[A-Z]/g, '-$&').toLowerCase()} `);
});

test('the source of the command line names no setting', () => {
  const directory = join(projectRoot, 'js', 'cli');
  const files = readdirSync(directory, { recursive: true }).filter((file) => file.endsWith('.ts'));
  const source = files.map((file) => readFileSync(join(directory, file), 'utf8')).join('\n');
  // A kind of setting is named, and a setting may have the name of its kind.
  for (const { name, kind } of settings) if (name !== kind) expect(source).not.toMatch(new RegExp(`\\b${name}\\b`));
});

test.each([
  ['--sampling uniform-total:80', { model: 'yule', sampling: { scheme: 'uniform', totalSpecies: 80 } }],
  ['--sampling stratified:80@2', { model: 'yule', sampling: { scheme: 'stratified', totalSpecies: 80, cutoffAge: 2 } }],
  [
    '--classes 2 --clade-sampling t1:t3=0.5',
    { model: 'lineage-shifts', classes: 2, cladeSampling: [{ tips: ['t1', 't3'], fraction: 0.5 }] },
  ],
  [traitFlags, { model: 'trait-independent', traits }],
  [
    '--covariate climate.tsv --covariate-column temperature',
    { model: 'environment-dependent', covariate: { ages: [0, 3, 50], values: [1, 4, 2] } },
  ],
])('%s gives its options', async (flags, options) => {
  saveFile('climate.tsv', 'age\tco2\ttemperature\n50\t7\t2\n3\t8\t4\n0\t9\t1\n');
  expect(await getJson(`fit tree.nwk --model ${options.model} ${flags}`)).toEqual(encodeJson(api.fit(tree, options)));
});

test('a table with several columns needs a choice, and its unmatched names are reported', async () => {
  const args = 'fit tree.nwk --model trait-independent';
  await expectFailure(
    `${args} --traits traits.csv`,
    2,
    /traits.csv: --traits-column must be one of "habitat", "colour"/,
  );
  expect((await runCommand(`${args} ${traitFlags} --table scores`)).stderr).toMatch(/warning: traits.csv: .*"t999"/);
});

test('simulated tip states are read back as a table', async () => {
  const options = {
    model: 'trait-dependent',
    parameters: { lambda: [1, 2], mu: [0, 0], transition: [0.5, 0.5] },
    tips: 30,
    seed: 1,
  };
  const args = 'simulate --model trait-dependent --parameters lambda=1:2,mu=0:0,transition=0.5:0.5 --tips 30 --seed 1';
  saveFile('states.csv', await getOutput(`${args} --table states --csv`));
  const result = await getJson('fit --model trait-independent --traits states.csv', await getOutput(args));
  expect(result.traits).toEqual(api.simulate(options).traits[0]);
});

describe('branch-rates', () => {
  test('tabulates branches, tips and shifts, and annotates the tree', async () => {
    const simulateClade = (prefix, tips, age) => {
      const [clade] = api.simulate({
        model: 'yule',
        parameters: { lambda: Math.log(tips / 2) / age },
        tips,
        age,
        seed: 1,
      }).trees;
      return formatNewick(clade)
        .replaceAll('t', prefix)
        .replace(/(:[\d.e-]+)?;\s*$/, '');
    };
    const newick = `((${simulateClade('fast', 50, 3)}:1,sister:4):16,${simulateClade('slow', 25, 19)}:1);`;
    saveFile('shift.nwk', newick);
    const shifted = parseTree(newick);
    const fit = api.fit(shifted, { model: 'lineage-shifts', fixed: { shiftRate: 0.01 } });
    const rates = api.estimateBranchRates(shifted, fit);
    saveFile('shift.json', JSON.stringify(fit));
    const args = 'branch-rates shift.nwk --fit shift.json';

    const branches = await getCsv('branch-rates shift.nwk --fixed shiftRate=0.01');
    expect(getColumn(branches, 'speciation')).toEqual([...rates.speciation]);
    for (const { tip1, tip2, tipCount } of branches.filter(({ label }) => label === ''))
      expect(api.extractClade(shifted, { tips: [tip1, tip2] }).tipCount).toBe(Number(tipCount));
    expect(getColumn(await getCsv(`${args} --table tips`), 'dr')).toEqual([...api.computeTipRates(shifted).dr]);
    expect(await getCsv(`${args} --table shifts`)).toContainEqual(
      expect.objectContaining({ direction: 'increase', tip1: expect.stringMatching(/^fast/) }),
    );
    expect(await getOutput(`${args} --format nexus`)).toBe(
      api.writeTrees(api.annotateBranchRates(shifted, rates), { format: 'nexus' }),
    );
    await expectFailure(`${args} --rescale 10`, 2, /fit.*(data|trees)/);
  });

  test('gives ancestral states with a trait', async () => {
    const { stateProbabilities } = api.estimateBranchRates(tree, api.fit(tree, { model: 'trait-dependent', traits }));
    const rows = await getCsv(`branch-rates tree.nwk ${traitFlags} --table states`);
    expect(getColumn(rows, 'probability.open')).toEqual(stateProbabilities.map(([, open]) => open));
    expect(Object.fromEntries(rows.filter(({ label }) => label).map(({ label, state }) => [label, state]))).toEqual(
      traits,
    );
  });
});
