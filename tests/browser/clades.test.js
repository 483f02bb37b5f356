import { csvFormatRows } from 'd3-dsv';
import { expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { createCladeTreeText, cutTree, fitClades } from './study.js';
import { describeInChromium } from './suite.js';

const treeText = createCladeTreeText(['Alpha', 'Beta', 'Gamma', 'Delta']);

const readColumn = async (workbench, table, index = 0) =>
  (await workbench.readTable(table)).map((row) => Object.values(row)[index]);

describeInChromium('clades', (open) => {
  test('genera with species totals get the library’s estimates, sort, and open', async () => {
    const workbench = await open();
    await workbench.dropFile('tree.nwk', treeText);
    await cutTree(workbench, 'genus');
    await workbench.clickButton('Fit the clades');
    expect(await workbench.readErrors()).toEqual([expect.stringContaining('needs an answer')]);
    await fitClades(workbench, { otherModels: ['yule'], totals: 'genus;species\nG0;20\nG1;15\nG3;90' });
    const { clades } = api.splitClades(parseTree(treeText), { genus: true });
    const { rows } = api.fitClades(clades, {
      models: ['yule', 'birth-death'],
      totalSpecies: { G0: 20, G1: 15, G3: 90 },
    });
    const csv = await workbench.downloadCsv('Every clade and model');
    expect(csv).toHaveLength(8);
    for (const { clade, model, estimates, error } of rows) {
      const row = csv.find(({ Clade, Model }) => Clade === clade && Model === model);
      const { estimate = '', interval = ['', ''] } = estimates.lambda ?? {};
      expect([row.lambda, row['lambda, lower 95%'], row['lambda, upper 95%']]).toEqual(
        [estimate, ...interval].map(String),
      );
      expect(row.Error).toBe(error?.message ?? '');
    }

    await workbench.getField('Model').selectOption('birth-death');
    await workbench.getField('Estimate').selectOption('lambda');
    const ascending = rows
      .filter(({ model, fit }) => fit && model === 'birth-death')
      .sort((a, b) => a.estimates.lambda.estimate - b.estimates.lambda.estimate)
      .map(({ clade }) => clade);
    await workbench.clickButton('Sort by lambda');
    expect(await readColumn(workbench, 'Estimates by clade')).toEqual([...ascending, 'G2']);
    await workbench.clickButton('Sort by lambda');
    expect(await readColumn(workbench, 'Estimates by clade')).toEqual([...ascending.toReversed(), 'G2']);
    expect(await workbench.page.locator('.opens text').allTextContents()).toEqual(ascending.toReversed());

    await workbench.page.locator('.opens', { hasText: 'G3' }).click();
    await workbench.getCard('Summary').waitFor();
    expect(await workbench.readSubject()).toContain('21 tips');
    await workbench.goTo('Models');
    expect(await workbench.getField('Living species in the clade').inputValue()).toBe('90');
    await workbench.clickButton('Undo: opened G3');
    await workbench.goTo('Clades');
    expect(await workbench.downloadCsv('Every clade and model')).toEqual(csv);

    await cutTree(workbench, 'age', { 'Age of the cut': 10 });
    expect(await readColumn(workbench, 'Clades')).toEqual(['Alpha', 'Beta', 'Gamma', 'Delta']);
    expect(await workbench.getCard('Estimates by clade').count()).toBe(0);
  });

  test('each open end has an arrowhead', async () => {
    const workbench = await open();
    await workbench.dropFile('tree.nwk', treeText);
    await cutTree(workbench, 'genus');
    await fitClades(workbench, { otherModels: ['protracted'] });
    await workbench.getField('Model').selectOption('protracted');
    await workbench.getField('Estimate').selectOption('initiation');
    await workbench.getField('Log scale').uncheck();
    const rows = await workbench.downloadCsv('Estimates by clade');
    const openEndCount = rows.filter((row) => row['initiation, upper 95%'] === 'Infinity').length;
    expect(openEndCount).toBeGreaterThan(0);
    const svg = await workbench.downloadText('SVG: initiation by clade');
    expect(svg.match(/open-end/g)).toHaveLength(openEndCount);
    expect(svg).not.toMatch(/NaN|Infinity/);
  });

  test('the names of groups stay text in the page, the SVG, the CSV and the report', async () => {
    const workbench = await open();
    const { page } = workbench;
    const names = ['<img src=x onerror=alert(1)>', '</text><script>a</script>', 'a"b,c & ]]>', '=1+1'];
    const rows = parseTree(treeText).tipLabels.map((tip) => [tip, 'unused', names[tip[1]]]);
    await workbench.dropFile('tree.nwk', treeText);
    await workbench.goTo('Clades');
    await page.locator('[name=method][value=groups]').check();
    const buffer = Buffer.from(csvFormatRows([['tip', 'order', 'family'], ...rows]));
    await workbench.pickFile('Load the groups', { name: 'groups.csv', mimeType: 'text/csv', buffer });
    await workbench.getField('Column of the groups').waitFor();
    await workbench.clickButton('Cut the tree');
    expect(await workbench.readFieldError('Column of the groups')).toContain('family');
    await cutTree(workbench, 'groups', { 'Column of the groups': 'family' });
    await fitClades(workbench, { totals: csvFormatRows([['clade', 'total'], ...names.map((name) => [name, 30])]) });
    expect(await readColumn(workbench, 'Estimates by clade')).toEqual(names);
    expect(await page.locator('main').locator('img, script').count()).toBe(0);
    for (const subject of ['Estimates by clade', 'Every clade and model'])
      expect((await workbench.downloadCsv(subject)).map(({ Clade }) => Clade)).toEqual(names.with(3, "'=1+1"));

    const inspect = (content, type) =>
      page.evaluate(
        ([text, mimeType]) => {
          const parsed = new DOMParser().parseFromString(text, mimeType);
          const listTexts = (selector) => [...parsed.querySelectorAll(selector)].map(({ textContent }) => textContent);
          return {
            injected: listTexts('img, script, parsererror, [onerror]'),
            labels: listTexts('.opens text'),
            cells: listTexts('td'),
          };
        },
        [content, type],
      );
    const svg = await inspect(await workbench.downloadText('SVG: Net diversification by clade'), 'image/svg+xml');
    expect(svg).toMatchObject({ injected: [], labels: names });
    await workbench.goTo('Export');
    const html = await workbench.downloadText('Download the report');
    const report = await inspect(html.replace(/<style>.*?<\/style>| style="[^"]*"/gs, ''), 'text/html');
    expect(report).toMatchObject({ injected: [], labels: names, cells: expect.arrayContaining(names) });

    await workbench.goTo('Clades');
    await workbench.clickButton(`Open ${names[0]}`, workbench.getCard('Estimates by clade'));
    await workbench.goTo('Export');
    expect(await workbench.readCard('Methods')).toContain(`the clade ${names[0]} (12 tips)`);
    expect(await page.locator('main').locator('img, script').count()).toBe(0);
  });
});
