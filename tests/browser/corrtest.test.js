import { expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { getSharedPath, readSharedData } from '../support/shared.js';
import { describeInChromium, pollValue, simulateDatedTrees, simulateMolecularTree, testOnRealFiles } from './suite.js';

describeInChromium('CorrTest', (open) => {
  testOnRealFiles('mammals, with a MEGA groups file, get the reference score', async () => {
    const workbench = await open();
    await workbench.dropFile('mammals.nwk', readSharedData('corrtest/dosreis-mammals.nwk'));
    await workbench.goTo('CorrTest');
    await workbench.clickButton('Run CorrTest');
    expect(await workbench.readFieldError('Outgroup')).toContain('the tree is unrooted');
    await workbench.pickFile(
      'Load a list or MEGA groups file',
      getSharedPath('data', 'corrtest/dosreis-mammals.outgroup.txt'),
    );
    await pollValue(() => workbench.getField('Outgroup').inputValue()).not.toBe('');
    await workbench.clickButton('Run CorrTest');
    expect(await workbench.readFacts('CorrTest result')).toMatchObject({
      Score: '0.978',
      'Published P': '< 0.001',
      'Ingroup tips': '271',
    });
  });

  test('a clade chosen on the tree becomes the outgroup, and the tree is coloured by rate', async () => {
    const workbench = await open();
    const outgroup = ["out, 'one'", '#out=two'];
    const ingroup = api.writeTrees(simulateMolecularTree()).replace(/(:[^):]*)?;\s*$/, '');
    const text = `(('out, ''one''':1,'#out=two':1)Outsiders:1,${ingroup}:1);`;
    await workbench.dropFile('tree.nwk', text);
    await workbench.searchTree('outsiders');
    await workbench.clickButton('Use as CorrTest outgroup');
    await workbench.clickButton('Run CorrTest');
    const { score } = api.corrTest(api.readTrees(text).trees[0], { outgroup });
    expect(Number((await workbench.downloadCsv('CorrTest'))[0].Value)).toBe(score);
    const rows = await workbench.downloadCsv('Lineage rates');
    expect(rows).toHaveLength(2 * 80 - 1);
    const svg = await workbench.downloadText('SVG: Tree coloured by rate');
    expect(new Set(svg.match(/stroke="#\w+"/g)).size).toBeGreaterThan(6);
  });

  test('the tree is drawn on the outgroup’s root, with the rates of the result', async () => {
    const workbench = await open();
    const text = api.writeTrees(simulateMolecularTree(40));
    const tree = parseTree(text);
    await workbench.dropFile('tree.nwk', text);
    await workbench.goTo('CorrTest');
    await workbench.fillFields({ Outgroup: 't20', 'Simulations for a P-value': 0 });
    await workbench.clickButton('Run CorrTest');
    const rows = await workbench.downloadCsv('Lineage rates');
    expect(rows.map((row) => Number(row.Parent))).toEqual([...api.dropOutgroup(tree, { outgroup: ['t20'] }).parents]);
    const { rates } = api.corrTest(tree, { outgroup: ['t20'] });
    for (const row of rows.filter(({ Label }) => Label)) {
      expect(Number(row['Relative rate'])).toBeCloseTo(rates[tree.labels.indexOf(row.Label)], 9);
    }
    await workbench.goTo('Export');
    expect(await workbench.readCard('Methods')).toContain('after rooting on the outgroup (t20) and removing it');
  });

  test('a dated tree is refused with the reason', async () => {
    const workbench = await open();
    await workbench.dropFile('tree.nwk', api.writeTrees(simulateDatedTrees()));
    await workbench.goTo('CorrTest');
    expect(await workbench.page.locator('main').innerText()).toMatch(/does not suit.*substitutions/s);
  });
});
