import { expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { describeInChromium, getModelTitle, getSettingLabel, simulateDatedTrees } from './suite.js';

async function runSimulation(workbench, fields) {
  await workbench.fillFields(fields);
  await workbench.clickButton('Simulate');
  expect(await workbench.readErrors()).toEqual([]);
  return workbench.downloadText('Newick: the trees');
}

const simulateText = (options) => api.writeTrees(api.simulate(options).trees, { annotations: false });

describeInChromium('simulation', (open) => {
  test('typed parameters give the library’s trees, which can then be analysed', async () => {
    const workbench = await open();
    await workbench.goTo('Simulate');
    await workbench.getField('Species in the tree').selectOption('uniform');
    expect(await runSimulation(workbench, { lambda: 2, mu: 0.5, Tips: 20, Trees: 5, Seed: 9 })).toBe(
      simulateText({
        model: 'birth-death',
        parameters: { lambda: 2, mu: 0.5 },
        sampling: { scheme: 'uniform', fraction: 0.5 },
        tips: 20,
        count: 5,
        seed: 9,
      }),
    );
    await workbench.waitForFigure('Lineages through time');
    await workbench.clickButton('Analyse these trees');
    expect(await workbench.readSubject()).toBe('Simulated trees · 5 trees, pooled simulated');

    const later = await open();
    await later.dropFile('analysis.json', await workbench.saveAnalysis());
    await later.goTo('Simulate');
    await later.getCard('5 simulated trees').waitFor();
    expect(await later.getField('Seed').inputValue()).toBe('9');
    expect(await later.getField('lambda').inputValue()).toBe('2');
  });

  test('with nothing open, a simulation is saved, survives a reload, and reads back whole', async () => {
    const workbench = await open();
    await workbench.goTo('Simulate');
    const text = await runSimulation(workbench, { Tips: 8, Trees: 20, Seed: 3 });
    await workbench.waitUntilStored();
    await workbench.reload();
    expect(await workbench.downloadText('Newick: the trees')).toBe(text);
    const later = await open();
    await later.dropFile('analysis.json', await workbench.saveAnalysis());
    expect(await later.downloadText('Newick: the trees')).toBe(text);
    await later.dropFile('simulated.nwk', text);
    expect(await later.readSubject()).toContain('20 trees');
  });

  test('an invalid parameter is reported at its field', async () => {
    const workbench = await open();
    await workbench.goTo('Simulate');
    await workbench.fillFields({ Trees: 0 });
    await workbench.clickButton('Simulate');
    expect(await workbench.readFieldError('Trees')).toMatch(/^“Trees” must be/);
  });

  test('the form of every model works as it first appears', async () => {
    const workbench = await open();
    await workbench.goTo('Simulate');
    const needsTable = ({ kind }) => kind === 'covariate';
    for (const { model, family, settingDescriptions } of api.describeModels()) {
      if (settingDescriptions.some(needsTable)) continue;
      await workbench.getField('Model').selectOption(model);
      const { trees } = api.readTrees(
        await runSimulation(workbench, {
          Tips: 12,
          Age: family === 'dated' || family === 'diversity' ? 3 : '',
          Trees: 2,
          Seed: 1,
        }),
      );
      expect(
        trees.map(({ tipCount }) => tipCount),
        model,
      ).toEqual([12, 12]);
    }
  });

  test('a setting brings the parameters that it adds', async () => {
    const workbench = await open();
    await workbench.goTo('Simulate');
    await workbench.getField('Model').selectOption('episodic');
    const fields = {
      [getSettingLabel('shiftAges')]: '1',
      [getSettingLabel('massExtinctionAges')]: '2',
      survival: 0.3,
      lambda: '1 2',
      mu: '0.5, 0',
    };
    expect(await runSimulation(workbench, { ...fields, Tips: 10, Age: 3, Trees: 2, Seed: 6 })).toBe(
      simulateText({
        model: 'episodic',
        parameters: { lambda: [1, 2], mu: [0.5, 0], survival: [0.3] },
        shiftAges: [1],
        massExtinctionAges: [2],
        tips: 10,
        age: 3,
        count: 2,
        seed: 6,
      }),
    );
  });

  test('two clocks', async () => {
    const workbench = await open();
    await workbench.goTo('Simulate');
    await workbench.getField('Simulate from').selectOption('clocks');
    await workbench.getField('Time to speciation').selectOption('weibull');
    await workbench.getField('Time to extinction').selectOption('exponential');
    expect(await workbench.getCard('Settings').getByText('Extinction rate').count()).toBe(1);
    await workbench.getField('At a split').selectOption('asymmetric');
    expect(await runSimulation(workbench, { shape: 0.7, scale: 1, rate: 0.2, Tips: 15, Trees: 3, Seed: 2 })).toBe(
      simulateText({
        speciation: { model: 'weibull', parameters: { shape: 0.7, scale: 1 } },
        extinction: { model: 'exponential', parameters: { rate: 0.2 } },
        mode: 'asymmetric',
        tips: 15,
        count: 3,
        seed: 2,
      }),
    );
  });

  test.each([
    ['coxian-extinction', getSettingLabel('phases'), { phases: 2 }],
    ['episodic', getSettingLabel('shiftAges'), { shiftAges: [1] }],
    ['yule-decay', 'Stem age', { stemAge: 20 }],
  ])('a fit keeps its settings and sampling: %s', async (model, field, settings) => {
    const workbench = await open();
    const text = api.writeTrees(simulateDatedTrees({ tips: 30 }));
    await workbench.dropFile('tree.nwk', text);
    await workbench.fitModels({ models: [model], totalSpecies: 40, fields: { [field]: Object.values(settings) } });
    await workbench.clickButton('Simulate from this fit');
    const fit = api.fit(parseTree(text), { model, sampling: { scheme: 'uniform', totalSpecies: 40 }, ...settings });
    const age = model === 'episodic' ? api.summarize(parseTree(text)).height : undefined;
    expect(await runSimulation(workbench, { Trees: 3, Seed: 4 })).toBe(
      simulateText({
        fit: { ...fit, sampling: { scheme: 'uniform', fraction: 0.75 } },
        tips: 30,
        age,
        count: 3,
        seed: 4,
      }),
    );
  });

  test('a fit, at the size and age of its tree', async () => {
    const workbench = await open();
    const text = api.writeTrees(simulateDatedTrees());
    await workbench.dropFile('tree.nwk', text);
    await workbench.fitModels({ models: ['yule', 'birth-death'] });
    await workbench.selectModel(getModelTitle('birth-death'));
    await workbench.clickButton('Simulate from this fit');
    const fit = api.fit(parseTree(text), { model: 'birth-death' });
    expect(await runSimulation(workbench, { Trees: 3, Seed: 4 })).toBe(
      simulateText({ fit, tips: 60, age: api.summarize(parseTree(text)).height, count: 3, seed: 4 }),
    );
  });
});
