import { expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { describeInChromium, getModelTitle, getSettingLabel, pollValue, simulateDatedTrees } from './suite.js';

const text = api.writeTrees(simulateDatedTrees());
const tree = parseTree(text);
const title = getModelTitle('birth-death');

async function openBirthDeath(open) {
  const workbench = await open();
  await workbench.dropFile('tree.nwk', text);
  await workbench.fitModels({ models: ['yule', 'critical', 'birth-death', 'yule-burst'] });
  await workbench.selectModel(title);
  return workbench;
}

async function startLongBootstrap(workbench) {
  await workbench.fillFields({ Replicates: 1_000_000 }, workbench.getCard('Bootstrap'));
  await workbench.getButton('Run the bootstrap').click();
  await workbench.page.locator('.job progress[value]').waitFor();
}

describeInChromium('checks of a fit', (open) => {
  test('they show what the library gives, name their fit and mark its row', async () => {
    const workbench = await openBirthDeath(open);
    const fit = api.fit(tree, { model: 'birth-death' });
    const options = { replicates: 60, seed: 5 };
    const [lambda] = await workbench.downloadCsv('Estimates');
    expect([lambda['Lower 95%'], lambda['Upper 95%']].map(Number)).toEqual(api.profile(tree, fit).intervals.lambda);
    await workbench.clickButton('Map the surface');
    await workbench.waitForFigure('Likelihood surface');

    await workbench.runReplicates('Bootstrap', 'Run the bootstrap', options);
    const [resampled] = await workbench.downloadCsv('Bootstrap estimates');
    expect(Number(resampled['Bias-corrected'])).toBe(api.bootstrap(tree, fit, options).parameters.lambda.biasCorrected);
    expect((await workbench.downloadFile('CSV: Bootstrap estimates')).name).toBe('bootstrap-estimates-birth-death.csv');
    expect(await workbench.readCard('Bootstrap')).toContain(`Bootstrap: ${title}`);

    await workbench.runReplicates('Adequacy', 'Test adequacy', options);
    const { statistics } = api.testAdequacy(tree, fit, options);
    const tests = await workbench.downloadCsv('Adequacy tests');
    expect(tests.map(({ P }) => Number(P))).toEqual(Object.values(statistics).map(({ pValue }) => pValue));
    await workbench.waitForFigure('Lineages against the simulations');

    const [nearest, ...others] = await workbench.getField('Null model').locator('option').allInnerTexts();
    const nullModel = api.describeModels({ model: 'birth-death' })[0].nestedModels[0];
    expect(nearest).toBe(getModelTitle(nullModel));
    expect(others).not.toContain(getModelTitle('yule-burst'));
    await workbench.runReplicates('Test against a simpler model', 'Test the ratio', options);
    const { pValue } = api.testLikelihoodRatio(tree, api.fit(tree, { model: nullModel }), fit, options);
    expect(Number((await workbench.downloadCsv('Ratio tests'))[0].P)).toBe(pValue);
    expect(await workbench.page.locator('.highlighted .tag').allInnerTexts()).toEqual([
      'likelihood surface',
      'bootstrap',
      'adequacy',
      'ratio test',
    ]);
  });

  test('a P at its floor is shown as ≤, few replicates give no verdict, and the cap on tips is labelled', async () => {
    const workbench = await open();
    const simulation = { model: 'birth-death', parameters: { lambda: 1, mu: 0.99 }, tips: 60, age: 20, seed: 4 };
    await workbench.dropFile('tree.nwk', api.writeTrees(api.simulate(simulation).trees));
    await workbench.fitModels({ models: ['yule'] });
    await workbench.runReplicates('Adequacy', 'Test adequacy', { replicates: 19, seed: 1 });
    expect((await workbench.readTable('Adequacy tests'))[0]).toMatchObject({
      Statistic: 'γ',
      P: '≤ 0.10',
      'The model, at 5%': 'too few replicates',
    });
    await workbench.runReplicates('Adequacy', 'Test adequacy', { replicates: 99, seed: 1 });
    expect(await workbench.readCard('What the data support')).toContain('differ from the data in γ (P ≤ 0.020)');
    expect(await workbench.readCard('Adequacy')).toMatch(/\d+ simulations were stopped at the cap of 600/);
  });

  test('ranking refits nothing and keeps every check, and a refit announces what it ends', async () => {
    const workbench = await openBirthDeath(open);
    const { page } = workbench;
    await workbench.runReplicates('Adequacy', 'Test adequacy', { replicates: 20, seed: 1 });
    const adequacy = await workbench.readTable('Adequacy tests');
    await startLongBootstrap(workbench);
    await workbench.getField('Rank by').selectOption('bic');
    await page.getByRole('table', { name: 'Model comparison' }).getByText('ΔBIC').waitFor();
    expect(await page.locator('.job').allInnerTexts()).toEqual([expect.stringContaining(`Bootstrap: ${title}`)]);
    expect(await workbench.readTable('Adequacy tests')).toEqual(adequacy);
    await page.locator('[name="model.birth-death"]').uncheck();
    await workbench.clickButton('Fit the models');
    expect(await page.locator('.notice').innerText()).toContain(
      `Stopped “Bootstrap: ${title}”. Removed “Adequacy: ${title}”`,
    );
    await page.getByRole('button', { name: /^Undo: repeated/ }).click();
    expect(await workbench.readTable('Adequacy tests')).toEqual(adequacy);
  });

  test('a job and a figure whose worker does not answer show their elapsed time', async () => {
    const workbench = await openBirthDeath(open);
    const { page } = workbench;
    await page.evaluate(() => {
      Worker.prototype.postMessage = () => {};
    });
    await page
      .getByRole('table')
      .getByRole('radio', { name: getModelTitle('critical'), exact: true })
      .check();
    for (const owner of [page.locator('.job'), page.getByRole('figure', { name: 'Rates through time' })]) {
      const readTime = () => owner.locator('.elapsed').innerText();
      await pollValue(readTime).toMatch(/^\d+:\d\d$/);
      const firstTime = await readTime();
      await pollValue(readTime).not.toBe(firstTime);
    }
  });

  test('Cancel and an invalid setting both keep the table', async () => {
    const workbench = await openBirthDeath(open);
    const before = await workbench.readTable('Model comparison');
    await startLongBootstrap(workbench);
    await workbench.page.getByRole('button', { name: 'Cancel' }).click();
    await workbench.waitUntilIdle();
    expect(await workbench.readErrors()).toEqual([]);
    const label = getSettingLabel('phases');
    await workbench.fitModels({ fields: { [label]: 9 } });
    expect(await workbench.readFieldError(label)).toMatch(new RegExp(`^“${label}” must be .*from 1 to 8`));
    expect(await workbench.readTable('Model comparison')).toEqual(before);
  });
});
