import { expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { getSharedPath, readSharedData } from '../support/shared.js';
import { dateTree } from './study.js';
import { describeInChromium, listSavedRuns, simulateMolecularTree, testOnRealFiles } from './suite.js';

const treeText = api.writeTrees(simulateMolecularTree(40));
const calibrations = [{ tips: ['t1', 't40'], min: 30, max: 40 }];

const readFitsByModel = async (workbench) => {
  const [{ result }] = listSavedRuns(await workbench.saveAnalysis(), 'comparison');
  return Object.fromEntries(result.rows.map((row) => [row.model, row]));
};

describeInChromium('dating', (open) => {
  testOnRealFiles('mammals go from substitutions to a table of models', async () => {
    const workbench = await open();
    const file = readSharedData('corrtest/dosreis-mammals.nwk');
    await workbench.dropFile('mammals.nwk', file);
    await workbench.goTo('Models');
    await workbench.page.getByRole('link', { name: 'date the tree' }).click();
    await workbench.clickButton('Date the tree');
    expect(await workbench.readFieldError('Outgroup')).toContain('the tree is unrooted');
    await workbench.pickFile(
      'Load a list or MEGA groups file',
      getSharedPath('data', 'corrtest/dosreis-mammals.outgroup.txt'),
    );
    await workbench.getCard('Choose calibrations').waitFor();
    const table = 'Node\tTaxon 1\tTaxon 2\tMin\tMax\r\nTheria\tHomo sapiens\tMonodelphis domestica\t157\t170\r\n';
    await workbench.pickFile('Load a table of calibrations', {
      name: 'fossils.tsv',
      mimeType: 'text/plain',
      buffer: Buffer.from(table),
    });
    await workbench.getButton('Remove calibration 1').waitFor();
    await dateTree(workbench, { Seed: 1 });
    expect(await workbench.readFacts('Ages')).toMatchObject({ Calibrations: '1', 'Ingroup tips': '271' });
    await workbench.clickButton('Go on to Models with this tree');
    await workbench.fitModels({ models: ['yule', 'birth-death'], totalSpecies: 5400 });
    expect(await workbench.getCard('What the data support').isVisible()).toBe(true);
    const { tree } = api.dateTree(api.readTrees(file).trees[0], {
      outgroup: readSharedData('corrtest/dosreis-mammals.outgroup.txt').toString(),
      calibrations: [{ tips: ['Homo sapiens', 'Monodelphis domestica'], min: 157, max: 170 }],
    });
    const expected = api.fit(tree, { model: 'birth-death', sampling: { scheme: 'uniform', totalSpecies: 5400 } });
    const rows = await readFitsByModel(workbench);
    expect(Object.keys(rows).sort()).toEqual(['birth-death', 'yule']);
    expect(rows['birth-death'].logLikelihood).toBeCloseTo(expected.logLikelihood, 6);
    expect(rows['birth-death'].origin).toBeCloseTo(163.5, -1);
  });

  test('a calibration chosen on a simulated tree gives the library’s ages, bars and a table of models', async () => {
    const workbench = await open();
    await workbench.dropFile('tree.nwk', treeText);
    await workbench.page.getByRole('link', { name: 'date the tree' }).click();
    await workbench.getCard('Choose calibrations').getByRole('application').press('ArrowRight');
    await workbench.fillFields({ 'Minimum age': 30, 'Maximum age': 20 });
    await workbench.clickButton('Calibrate this node');
    expect(await workbench.readFieldError('Maximum age')).toContain('at least the minimum age, 30');
    await workbench.fillFields({ 'Maximum age': 40 });
    await workbench.clickButton('Calibrate this node');
    await dateTree(workbench, { Seed: 5 });
    const expected = api.dateTree(parseTree(treeText), { calibrations, seed: 5 });
    const ages = await workbench.downloadCsv('Node ages');
    expect(ages.map((row) => Number(row.Age))).toEqual([...expected.ages]);
    expect(ages.map((row) => [Number(row['Lower 95%']), Number(row['Upper 95%'])])).toEqual(expected.intervals);

    const svg = await workbench.downloadText('SVG: Dated tree');
    expect(svg).toContain('Time before the present');
    const bars = svg.match(/opacity="0.45" d="([^"]+)"/)[1].matchAll(/M([\d.]+),[\d.]+L([\d.]+)/g);
    const widths = [...bars].map(([, left, right]) => right - left);
    const spans = expected.intervals
      .filter((_, node) => !expected.tree.isTip(node))
      .map(([lower, upper]) => upper - lower);
    expect(widths).toHaveLength(39);
    for (const [index, width] of widths.entries()) expect(width).toBeCloseTo((spans[index] * widths[0]) / spans[0], 0);

    await workbench.clickButton('Go on to Models with this tree');
    await workbench.fitModels({ models: ['yule', 'birth-death'] });
    const { logLikelihood } = api.fit(expected.tree, { model: 'birth-death' });
    expect((await readFitsByModel(workbench))['birth-death'].logLikelihood).toBeCloseTo(logLikelihood, 6);
    expect(await workbench.readCard('Methods')).toMatch(
      /RelTime \(Tamura et al\. 2018\).*t1 and t40, 30 to 40.*seed 5/s,
    );
    await workbench.waitUntilStored();
    await workbench.reload();
    await workbench.goTo('Dating');
    expect(await workbench.downloadCsv('Node ages')).toEqual(ages);
  });

  test('a sample of dated trees carries the dating error into the estimates', async () => {
    const workbench = await open();
    await workbench.dropFile('tree.nwk', treeText);
    await dateTree(workbench, { Calibrations: 't1, t40, 30, 40', Seed: 5 });
    await workbench.fillFields({ 'Dated trees': 6 });
    await workbench.clickButton('Go on with a sample');
    expect(await workbench.readSubject()).toContain('6 trees, each on its own');
    await workbench.fitModels({ models: ['yule'] });
    const { sampleTrees } = api.dateTree(parseTree(treeText), { calibrations, seed: 5, samples: 6 });
    const { lambda } = api.combineEstimates(sampleTrees, 'fit', { model: 'yule' }).estimates;
    const [{ result }] = listSavedRuns(await workbench.saveAnalysis(), 'combinedFit');
    expect(result.estimates.lambda).toEqual(lambda);
  });

  test('bad calibrations are explained at their field, and an open bar has an arrowhead', async () => {
    const workbench = await open();
    await workbench.dropFile('tree.nwk', treeText);
    await workbench.goTo('Dating');
    await workbench.fillFields({ Outgroup: 'absent' });
    await workbench.clickButton('Date the tree');
    expect(await workbench.readFieldError('Outgroup')).toContain('no tip named "absent"');
    await workbench.fillFields({ Outgroup: '' });
    for (const [text, message] of [
      ['t1, t40, 10, 20\nt1, t2, 30,', /calibration 2.*calibration 1/is],
      ['t1, t40, 30, 20', /calibration 1/i],
      ['t1, unknown, 10, 20', /unknown/],
      ['t1, t40, 10, old', /old/],
    ]) {
      await workbench.fillFields({ Calibrations: text });
      await workbench.clickButton('Date the tree');
      await expect.poll(() => workbench.readFieldError('Calibrations'), { timeout: 60_000 }).toMatch(message);
    }
    await dateTree(workbench, { Calibrations: 't1, t40, 30,' });
    expect((await workbench.readFacts('Ages'))['Root age (95% interval)']).toMatch(/^30.* to ∞\)$/);
    expect(
      (await workbench.downloadText('SVG: Dated tree')).match(/fill="#2f8fdd" opacity="1" d="([^"]+)"/)[1].match(/Z/g),
    ).toHaveLength(39);
    await workbench.fillFields({ Calibrations: 't1, t40, 30, 50' });
    await workbench.page.getByText('The calibrations have changed').waitFor();
    expect(await workbench.getButton('Go on to Models with this tree').count()).toBe(0);
  });
});
