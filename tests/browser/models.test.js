import { expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { readReferenceCases, readSharedData } from '../support/shared.js';
import {
  createPosteriorText,
  describeInChromium,
  getModelTitle,
  getSettingLabel,
  listSavedRuns,
  pollValue,
  simulateDatedTrees,
  testOnRealFiles,
} from './suite.js';
import { parseNumber } from './workbench.js';

const readInterval = (row) => [row['Lower 95%'], row['Upper 95%']].map(Number);

describeInChromium('comparing models', (open) => {
  test('sampling is asked before the first fit, and the summary leads the full table', async () => {
    const workbench = await open();
    const { page } = workbench;
    const text = api.writeTrees(simulateDatedTrees({ tips: 40 }));
    await workbench.dropFile('tree.nwk', text);
    await workbench.goTo('Models');
    await workbench.clickButton('Fit the models');
    expect(await workbench.readErrors()).toEqual([
      expect.stringContaining('“How many living species does the clade have?” needs an answer'),
    ]);
    expect(await page.getByRole('table').count()).toBe(0);
    await workbench.fitModels({ totalSpecies: 30 });
    expect(await workbench.readFieldError('Living species in the clade')).toContain('at least the 40 tips');

    await page.evaluate(() => {
      window.rowCounts = new Set();
      const countRows = () => document.querySelectorAll('table[aria-label="Models fitted so far"] tbody tr').length;
      new MutationObserver(() => window.rowCounts.add(countRows())).observe(document, {
        subtree: true,
        childList: true,
      });
    });
    await workbench.fitModels();
    expect(await page.evaluate(() => window.rowCounts.size)).toBeGreaterThan(3);
    const { rows, hypotheses } = api.compareModels(parseTree(text));
    const csvRows = await workbench.downloadCsv('Model comparison');
    expect(csvRows.map((row) => [row.Model, row.Hypothesis, Number(row.ΔAICc), Number(row.Unresolved)])).toEqual(
      rows.map((row) => [row.model, row.hypothesis, row.delta, row.unresolvedSupport]),
    );
    expect((await workbench.downloadCsv('Hypotheses')).map((row) => Number(row.ΔAICc))).toEqual(
      hypotheses.map(({ delta }) => delta),
    );
    expect(await page.locator('tr.group').count()).toBe(hypotheses.length);
    expect(await workbench.readCard('What the data support')).toMatch(
      /constant rates.*Not tested yet.*What may not be claimed/s,
    );
    await workbench.waitForFigure('Fitted densities over the branch lengths');

    for (const radio of await page.getByRole('table', { name: 'Model comparison' }).getByRole('radio').all()) {
      await radio.check();
      await workbench.waitForFigures();
      expect((await workbench.readTable('Estimates')).length).toBeGreaterThan(0);
      expect(await page.locator('.plot[hidden] + figcaption, .failure, .error').allInnerTexts()).toEqual([]);
    }
  });

  testOnRealFiles('the squamates reach the reference maxima', async () => {
    const workbench = await open();
    await workbench.dropFile('squamates.nwk', readSharedData('trees/squamates.nwk'));
    await pollValue(() => workbench.readFacts('Summary')).toMatchObject({
      Tips: '4,161',
      β: '−0.75',
      '95% interval of β': '−0.82 to −0.68',
    });
    const models = ['weibull', 'exponential'];
    await workbench.fitModels({ models });
    const rows = await workbench.readTable('Model comparison');
    const cases = readReferenceCases('waiting-time').filter(
      ({ call, tree }) => call === 'fit' && tree.file === 'trees/squamates.nwk' && !tree.clade,
    );
    for (const model of models) {
      const { atLeast } = cases.find(({ options }) => options.model === model);
      const logLikelihood = parseNumber(rows.find(({ Model }) => Model === getModelTitle(model))['Log-likelihood']);
      // The reference is the best known maximum less 0.01.
      expect(logLikelihood - atLeast).toBeGreaterThanOrEqual(0);
      expect(logLikelihood - atLeast).toBeLessThan(1);
    }
    await workbench.waitForFigure('Hazard by age');
    await workbench.waitForFigure('Branch lengths against the fit');
  });

  test('the duration of speciation has its whole confidence set in place', async () => {
    const workbench = await open();
    const text = api.writeTrees(simulateDatedTrees({ tips: 30 }));
    await workbench.dropFile('tree.nwk', text);
    await workbench.fitModels({ models: ['protracted'] });
    const tree = parseTree(text);
    const { intervals, segments } = api.profile(tree, api.fit(tree, { model: 'protracted' }));
    const rows = await workbench.downloadCsv('Estimates');
    expect(readInterval(rows.find(({ Quantity }) => Quantity === 'Mean duration'))).toEqual(intervals.meanDuration);
    const completion = rows.find(({ Quantity }) => Quantity === 'completion')['95% interval'];
    expect(completion).toMatch(/ to ∞$/);
    expect(completion.split(', or ')).toHaveLength(segments.completion.length);
    await workbench.waitForFigure('Duration of speciation');
  });

  test('raw Coxian parameters are one click away', async () => {
    const workbench = await open();
    await workbench.dropFile('tree.nwk', api.writeTrees(simulateDatedTrees({ tips: 30 })));
    await workbench.fitModels({ models: ['coxian'], fields: { [getSettingLabel('phases')]: 2 } });
    const rows = await workbench.readTable('Estimates');
    expect(rows.map(({ Quantity }) => Quantity).join()).not.toContain('rates');
    expect(rows[0]['95% interval']).toContain(' to ');
    await workbench.expandSection('Raw Coxian parameters');
    expect((await workbench.downloadCsv('Raw parameters'))[1].Quantity).toBe('rates, phase 2');
  });

  test('episodic ages are explained when missing, sorted, and name the epochs', async () => {
    const workbench = await open();
    const [shifts, extinctions] = ['shiftAges', 'massExtinctionAges'].map(getSettingLabel);
    await workbench.dropFile('tree.nwk', api.writeTrees(simulateDatedTrees({ tips: 40 })));
    await workbench.fitModels({ models: ['episodic'] });
    expect(await workbench.readFieldError(shifts)).toContain(`is needed for the model “${getModelTitle('episodic')}”`);
    await workbench.fitModels({ fields: { [shifts]: '-1' } });
    expect(await workbench.readFieldError(shifts)).toMatch(new RegExp(`^“${shifts}” must`));
    await workbench.fitModels({ fields: { [shifts]: '2 1', [extinctions]: 1.5 } });
    expect((await workbench.downloadCsv('Estimates')).map(({ Quantity }) => Quantity)).toEqual(
      expect.arrayContaining([
        'lambda, ages 0 to 1',
        'lambda, ages 1 to 2',
        'mu, before age 2',
        'survival, at age 1.500',
      ]),
    );
    const warnings = await workbench.getCard('Estimates').getByRole('list', { name: 'Warnings' }).innerText();
    expect(warnings).toMatch(/“mu, (ages|before age) [^”]+”/);
    expect(warnings).not.toMatch(/\[\d\]/);
    const curves = await workbench.downloadCsv('Rates through time');
    expect(curves.find(({ Series }) => Series === extinctions)['Time before the present']).toBe('1.5');
    await workbench.waitForFigure('Rates through time');
    const widths = await workbench.page
      .getByRole('figure', { name: 'Rates through time' })
      .locator('g[stroke-width]:has(> path)')
      .evaluateAll((groups) => groups.map((group) => group.getAttribute('stroke-width')));
    expect(new Set(widths).size).toBeGreaterThanOrEqual(3);
  });

  test('the table and the methods disclose the penalty of estimated shifts, and name the models left out', async () => {
    const workbench = await open();
    await workbench.dropFile('tree.nwk', api.writeTrees(simulateDatedTrees({ tips: 30 })));
    await workbench.fitModels({ totalSpecies: 40 });
    const penalty = `“${getModelTitle('time-shifts')}” includes a penalty`;
    await workbench.expandSection('models left out');
    expect(await workbench.readCard('All models')).toContain(penalty);
    expect(await workbench.readCard('All models')).toMatch(/Weibull.*\. Not available under uniform sampling\./);
    await workbench.goTo('Export');
    expect(await workbench.readCard('Methods')).toContain(penalty);
  });

  test('the expected lineages are the mean of simulated trees of the same age and size', async () => {
    const workbench = await open();
    const text = api.writeTrees(simulateDatedTrees());
    await workbench.dropFile('tree.nwk', text);
    await workbench.fitModels({ models: ['birth-death'] });
    const expected = (await workbench.downloadCsv('Lineages against the fit')).filter(
      ({ Series }) => Series === 'Expected',
    )[60];
    const fit = api.fit(parseTree(text), { model: 'birth-death' });
    const { trees } = api.simulate({ fit, tips: 60, age: fit.origin, count: 4000, seed: 1 });
    const age = Number(expected['Time before the present']);
    const total = trees.reduce(
      (sum, tree) => sum + 1 + api.branchingTimes(tree).filter((split) => split > age).length,
      0,
    );
    // A binomial count out of 58 has a standard deviation below 4, so 0.25 is four standard errors.
    expect(Math.abs(total / 4000 - Number(expected.Lineages))).toBeLessThan(0.25);
  });
});

describeInChromium('the Models form after an edit', (open) => {
  test('it keeps every answer while the tips are the same, and asks for the total again when they change', async () => {
    const workbench = await open();
    const { page } = workbench;
    const [tree] = simulateDatedTrees({ tips: 30 });
    const traits = ['tip,habit', ...tree.tipLabels.map((tip, index) => `${tip},${index % 3 ? 'herb' : 'tree'}`)];
    const fields = { [getSettingLabel('traits')]: traits.join('\n'), 'Stem age': '100' };
    const readFields = (...names) => Promise.all(names.map((name) => workbench.getField(name).inputValue()));
    const editTree = async (section, values, action) => {
      await workbench.goTo('Tree');
      await workbench.expandSection(section);
      await workbench.fillFields(values);
      await workbench.clickButton(action);
      await workbench.goTo('Models');
    };
    await workbench.dropFile('tree.nwk', api.writeTrees(tree));
    await workbench.fitModels({ models: ['yule'], totalSpecies: 45, fields });

    await editTree('Rescale', { 'Crown age': 50 }, 'Set the age');
    expect(await readFields('Living species in the clade', ...Object.keys(fields))).toEqual([
      '45',
      ...Object.values(fields),
    ]);
    expect(await workbench.getField('Stem age').isVisible()).toBe(true);
    expect(await page.locator('.notice').count()).toBe(0);

    await editTree('Drop tips', { 'Tips to drop': 't1' }, 'Drop these tips');
    expect(await page.locator('.notice').innerText()).toContain('the number of species and the stem age again');
    expect(await readFields(...Object.keys(fields))).toEqual([traits.join('\n'), '']);
    expect(await page.locator('[name="model.yule"]').isChecked()).toBe(true);
    await workbench.clickButton('Fit the models');
    expect(await workbench.readErrors()).toEqual([expect.stringContaining('does the clade have?” needs an answer')]);
    await page.locator('[name=coverage][value=partial]').check();
    expect(await readFields('Living species in the clade')).toEqual(['']);

    await page.getByRole('button', { name: /^Undo/ }).click();
    await pollValue(() => readFields('Living species in the clade', 'Stem age')).toEqual(['45', '100']);
  });

  test('a sample keeps its total through a new burn-in, and a tree picked from other clades does not', async () => {
    const workbench = await open();
    await workbench.dropFile('run.trees', createPosteriorText(10));
    await workbench.fitModels({ models: ['yule'], totalSpecies: 45 });
    await workbench.goTo('Tree');
    await workbench.fillFields({ 'Burn-in': '50%' });
    await workbench.getField('Burn-in').press('Enter');
    await pollValue(workbench.readSubject).toContain('5 trees');
    await workbench.goTo('Models');
    expect(await workbench.getField('Living species in the clade').inputValue()).toBe('45');

    const clade = api.writeTrees(simulateDatedTrees({ tips: 20 }));
    await workbench.dropFile('clades.nwk', ['a', 'b'].map((name) => clade.replaceAll(/\bt(?=\d)/g, name)).join(''));
    await workbench.fitModels({ models: ['yule'], totalSpecies: 45 });
    await workbench.goTo('Tree');
    await workbench.clickButton('Analyse only it');
    await workbench.goTo('Models');
    expect(await workbench.page.locator('[name=coverage]:checked').count()).toBe(0);
  });
});

describeInChromium('sets of trees', (open) => {
  test('a posterior sample gets combined intervals, and its range is labelled as a range', async () => {
    const workbench = await open();
    const text = createPosteriorText(10);
    await workbench.dropFile('run.trees', text);
    await workbench.fitModels({ models: ['yule', 'birth-death'] });
    const { trees } = api.readTrees(text, { burnin: 1 });
    const wins = trees.filter(
      (tree) => api.compareModels(tree, { models: ['yule', 'birth-death'] }).rows[0].model === 'yule',
    );
    const tallies = await workbench.readTable('Model comparison over all trees');
    expect(tallies.find(({ Model }) => Model === getModelTitle('yule'))).toMatchObject({
      'Trees fitted': '9',
      'Best on': `${wins.length}`,
    });
    await workbench.selectModel(getModelTitle('yule'));
    const [combined] = await workbench.downloadCsv('Estimates over the sample');
    expect(readInterval(combined)).toEqual(
      api.combineEstimates(trees, 'fit', { model: 'yule' }).estimates.lambda.interval,
    );
    const rates = trees.map((tree) => api.fit(tree, { model: 'yule' }).parameters.lambda).sort((a, b) => a - b);
    const [spread] = await workbench.downloadCsv('Estimates from single trees');
    expect(Number(spread.Median)).toBeCloseTo(rates[4], 12);
    expect(spread).toHaveProperty('Range from');
  });

  test('raw Coxian parameters are folded away over a sample too', async () => {
    const workbench = await open();
    await workbench.dropFile('run.trees', createPosteriorText(3));
    await workbench.fitModels({ models: ['coxian'], fields: { [getSettingLabel('phases')]: 2 } });
    const readNames = async (table) => (await workbench.readTable(table)).map((row) => Object.values(row)[0]);
    for (const table of ['Estimates over the sample', 'Estimates from single trees']) {
      expect(await readNames(table)).toContain('Median waiting time');
      expect((await readNames(table)).join()).not.toContain('phase');
    }
    await workbench.expandSection('Raw Coxian parameters');
    for (const table of ['Raw parameters over the sample', 'Raw parameters from single trees']) {
      expect(await readNames(table)).toContain('rates, phase 2');
    }
  });

  test('each clade keeps its own total, pooled or not', async () => {
    const workbench = await open();
    const text = [20, 8, 40]
      .map((tips) => api.writeTrees(simulateDatedTrees({ tips })).replaceAll(/\bt(?=\d)/g, `c${tips}_`))
      .join('');
    const { trees } = api.readTrees(text);
    const totalSpecies = [89, 9, 376];
    const fitYule = (data, total) =>
      api.fit(data, { model: 'yule', sampling: { scheme: 'uniform', totalSpecies: total } });
    await workbench.dropFile('clades.nwk', text);
    await workbench.fitModels({ models: ['yule'], totalSpecies: '89 9 376' });
    expect(await workbench.readTable('Model comparison over all trees')).toMatchObject([{ 'Trees fitted': '3' }]);
    expect((await workbench.readTable('Estimates from single trees'))[0].Trees).toBe('3');
    const fits = await workbench.downloadCsv('Fits of each tree', 'Every fit as CSV');
    expect(fits.map((row) => Number(row['Log-likelihood']))).toEqual(
      trees.map((tree, index) => fitYule(tree, totalSpecies[index]).logLikelihood),
    );
    await workbench.goTo('Tree');
    await workbench.page.getByLabel('Pooled').click();
    await workbench.fitModels({ models: ['yule'], totalSpecies: '89 9 376' });
    const saved = await workbench.saveAnalysis();
    expect(listSavedRuns(saved, 'comparison')[0].result.rows[0].logLikelihood).toBe(
      fitYule(trees, totalSpecies).logLikelihood,
    );
    await workbench.dropFile('analysis.json', JSON.stringify({ ...JSON.parse(saved), drafts: {} }));
    await workbench.goTo('Models');
    expect(await workbench.getField('Living species in the clade').inputValue()).toBe('89 9 376');
  });

  test('an unsuitable first tree spoils only its own row, and left-out models are counted', async () => {
    const workbench = await open();
    const dated = api.writeTrees(simulateDatedTrees({ tips: 20, count: 2 }));
    await workbench.dropFile('set.nwk', `((a,b),(c,d));((e:1,f:1):1,(g:1.5,h:1.5):0.5);${dated}`);
    await workbench.fitModels({ models: ['yule', 'birth-death'] });
    expect(await workbench.readCard('What the data support')).toMatch(/1 of 4 trees gave no result\. Tree 1: /);
    await workbench.expandSection('1 model left out');
    expect(await workbench.readCard('All models, tree by tree')).toMatch(/1 of 4 trees did not take it\. Tree 2: AICc/);
  });
});
