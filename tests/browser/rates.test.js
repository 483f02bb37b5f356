import { csvFormatRows } from 'd3-dsv';
import { expect, test } from 'vitest';
import { examples } from '../../demo/analysis/examples.ts';
import { api } from '../support/api.js';
import { describeInChromium, getModelTitle, simulateDatedTrees } from './suite.js';

/** Returns `tree` as the page reads it from its Newick text, with that text. */
function roundTripTree(tree) {
  const text = api.writeTrees(tree, { annotations: false });
  return { text, tree: api.readTrees(text).trees[0] };
}

/** Simulates 60 tips with a binary trait, whose `states` are in sorted order. */
function simulateTrait(states) {
  const { trees, traits } = api.simulate({
    model: 'trait-dependent',
    traits: Object.fromEntries(states.map((state) => [state, state])),
    parameters: { lambda: [0.1, 0.3], mu: [0.02, 0.02], transition: [0.05, 0.1] },
    tips: 60,
    seed: 1,
  });
  return { ...roundTripTree(trees[0]), traits: traits[0] };
}

const getSeries = (rows, name, column) =>
  rows.filter(({ Series }) => Series === name).map((row) => Number(row[column]));

const getEstimates = async (workbench) =>
  Object.fromEntries((await workbench.downloadCsv('Estimates')).map((row) => [row.Quantity, Number(row.Estimate)]));

const fitWithLibrary = (tree, model, options) => api.compareModels(tree, { models: [model], ...options }).rows[0];

describeInChromium('rates', (open) => {
  test('the example with a fast clade gives the library’s shifts, tip rates and annotated tree', async () => {
    const workbench = await open();
    await workbench.openExample('One fast clade');
    const [tree] = api.simulate(examples.find(({ title }) => title === 'One fast clade').options).trees;
    await workbench.fitModels({ models: ['lineage-shifts'], fields: { 'Rate classes': 2 } });
    const rates = api.estimateBranchRates(tree, fitWithLibrary(tree, 'lineage-shifts', { classes: 2 }));
    const { dr } = api.computeTipRates(tree);

    expect(rates.shifts.map(({ direction }) => direction)).toEqual(['increase']);
    const [shift] = await workbench.downloadCsv('Rate shifts');
    expect(shift['Clade of']).toBe(rates.shifts[0].tips.join(' and '));
    expect(Number(shift['Speciation after'])).toBeCloseTo(rates.shifts[0].speciation, 6);

    const tipRows = await workbench.downloadCsv('Tip rates');
    expect(tipRows).toHaveLength(tree.tipCount);
    for (const row of tipRows) {
      const index = tree.tipLabels.indexOf(row.Tip);
      expect(Number(row.Speciation)).toBeCloseTo(rates.tipSpeciation[index], 6);
      expect(Number(row.DR)).toBeCloseTo(dr[index], 6);
    }
    const nexus = await workbench.downloadText('NEXUS: the tree with its rates');
    expect(nexus.match(/shift=1/g)).toHaveLength(1);
    const svg = await workbench.downloadText(`SVG: Branch rates, ${getModelTitle('lineage-shifts')} (2 classes)`);
    expect(svg).toMatch(/>Speciation rate<.*>Shift</s);
    await workbench.goTo('Export');
    expect(await workbench.downloadText('Text: methods')).toContain('DR statistic of each tip (Jetz');
    expect(await workbench.downloadText('Download the report')).toContain('Speciation after');
  });

  test('a trait file takes a column and sampling by state, and its states stay text', async () => {
    const states = ['<img src=x onerror=alert(1)>', '=1+"a"'];
    const { text, tree, traits } = simulateTrait(states);
    const rows = [
      ['species', 'size', 'habit'],
      ['t9999', 'big', states[0]],
    ];
    rows.push(...Object.entries(traits).map(([tip, state]) => [tip, 'big', state]));
    const workbench = await open();
    await workbench.dropFile('tree.nwk', text);
    await workbench.goTo('Models');
    await workbench.expandSection('Add data');
    const buffer = Buffer.from(`\uFEFF${csvFormatRows(rows)}`);
    await workbench.pickFile('Load a trait table', { name: 'traits.csv', mimeType: 'text/csv', buffer });
    await workbench.getField('Column of states').waitFor();
    await workbench.fitModels({ models: ['trait-dependent'] });
    expect(await workbench.readFieldError('Column of states')).toMatch(/must be one of .*size.*habit/);

    await workbench.getField('Column of states').selectOption('habit');
    await workbench.getCard('Before fitting').getByRole('listitem').getByText('t9999').waitFor();
    await workbench.getField('More, and the sampled fraction differs by state').check();
    await workbench.fillFields({
      [`Sampled fraction of ${states[0]}`]: 0.9,
      [`Sampled fraction of ${states[1]}`]: 0.5,
    });
    await workbench.clickButton('Fit the models');
    await workbench.getCard('Branch rates').waitFor();
    const sampling = { scheme: 'uniform', fraction: [0.9, 0.5] };
    const { parameters } = fitWithLibrary(tree, 'trait-dependent', { traits, sampling });
    expect(await getEstimates(workbench)).toMatchObject({
      [`lambda, ${states[1]}`]: parameters.lambda[1],
      [`transition, ${states[1]} → ${states[0]}`]: parameters.transition[1],
    });

    const tipRows = await workbench.downloadCsv('Tip rates');
    for (const { Tip, State } of tipRows) expect(State).toBe(traits[Tip].replace(/^=/, "'="));
    const svg = await workbench.downloadText(`SVG: Branch rates, ${getModelTitle('trait-dependent')} (1 class)`);
    expect(svg).toContain('>&lt;img src=x onerror=alert(1)&gt;<');
    expect(await workbench.readCard('Estimates')).toContain(states[0]);
    expect(await workbench.page.locator('main img').count()).toBe(0);

    await workbench.clickButton('Simulate from this fit');
    await workbench.fillFields({ Trees: 1, Seed: 5 });
    await workbench.clickButton('Simulate');
    const expected = api.simulate({ model: 'trait-dependent', parameters, traits, sampling, tips: 60, seed: 5 });
    const simulated = await workbench.downloadCsv('the tip states');
    expect(Object.fromEntries(simulated.map(({ tip, state }) => [tip, state.replace(/^'/, '')]))).toEqual(
      expected.traits[0],
    );
  });

  test('a table dropped on its field fills it, and sampling by clade reaches the fit', async () => {
    const { text, tree } = roundTripTree(simulateDatedTrees({ tips: 30 })[0]);
    const tips = tree.tipLabels.slice(-2);
    const workbench = await open();
    await workbench.dropFile('tree.nwk', text);
    await workbench.fitModels({
      models: ['lineage-shifts'],
      fields: { 'Sampling by clade': `tip1,tip2,fraction\n${tips},40` },
    });
    expect(await workbench.readFieldError('Sampling by clade')).toContain('at most 1, not “40”');
    const dataTransfer = await workbench.page.evaluateHandle(
      (content) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([content], 'clades.csv'));
        return transfer;
      },
      `tip1;tip2;fraction\n${tips.join(';')};0,4`,
    );
    await workbench.getField('Sampling by clade').dispatchEvent('drop', { dataTransfer });
    await expect.poll(() => workbench.getField('Sampling by clade').inputValue(), { timeout: 60_000 }).toContain('0.4');
    await workbench.clickButton('Fit the models');
    const { parameters } = fitWithLibrary(tree, 'lineage-shifts', { cladeSampling: [{ tips, fraction: 0.4 }] });
    expect(await getEstimates(workbench)).toMatchObject(parameters);
  });

  test('a covariate gives the library’s bands and pulled rates, and can be simulated', async () => {
    const { text, tree } = roundTripTree(simulateDatedTrees()[0]);
    const covariate = { ages: [0, 2, 4, 50], values: [1, 3, 2, 5] };
    const workbench = await open();
    await workbench.dropFile('tree.nwk', text);
    await workbench.fitModels({ models: ['environment-dependent'], fields: { Covariate: 'age,co2\n0,1\n2,high' } });
    expect(await workbench.readFieldError('Covariate')).toMatch(/high.* is not a number/);
    await workbench.fitModels({ fields: { Covariate: 'co2,age\n5,50\n1,0\n3,2\n2,4' } });
    const fit = fitWithLibrary(tree, 'environment-dependent', { covariate });
    const { speciation, bands } = api.ratesThroughTime(fit, { points: 401, data: tree });
    const curves = await workbench.downloadCsv('Rates through time');
    expect(getSeries(curves, 'Speciation', 'Rate per lineage')).toEqual(speciation);
    expect(getSeries(curves, 'Speciation, 95% band, upper', 'Rate per lineage')).toEqual(bands.speciation.upper);
    const drawnCovariate = await workbench.downloadCsv('Covariate through time');
    expect(getSeries(drawnCovariate, 'Covariate', 'Covariate').slice(0, 3)).toEqual([1, 3, 2]);
    const pulled = await workbench.downloadCsv('Pulled speciation rate');
    expect(getSeries(pulled, 'Fit', 'Pulled speciation rate')).toEqual(api.computePulledSpeciation(fit).rates);
    expect(getSeries(pulled, '95% band, lower', 'Pulled speciation rate')).toEqual(
      api.estimatePulledSpeciation(tree).lower,
    );

    await workbench.clickButton('Simulate from this fit');
    await workbench.fillFields({ Trees: 2 });
    await workbench.clickButton('Simulate');
    await workbench.getCard('2 simulated trees').waitFor();
  });
});
