import { expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { describeInChromium, simulateMolecularTree } from './suite.js';

const markup = '<img src=x onerror=document.title="run">';
const formulas = ['=1+1', '+1+1', '-1+1', '@SUM(1)'];
const labels = [markup, '</text><script>alert(1)</script>', 'a"b,c & ]]>', ...formulas];

const createTreeText = () =>
  api
    .writeTrees(simulateMolecularTree(40))
    .replace(/\bt(\d+)\b/g, (name, number) => (labels[number - 1] ? `'${labels[number - 1]}'` : name));

describeInChromium('users’ text', (open) => {
  test('stays text in the page, the SVG, the CSV and the tree file', async () => {
    const workbench = await open();
    const { page } = workbench;
    const expectInert = async () => {
      expect(await page.locator('main, aside').locator('img, script').count()).toBe(0);
      expect(await page.title()).toContain('Cladence');
    };
    await workbench.dropFile(`${markup}.nwk`, createTreeText());
    expect(await workbench.readSubject()).toBe(`${markup}.nwk · 40 tips`);
    await workbench.searchTree('<img');
    expect(await page.locator('.selection strong').innerText()).toBe(markup);
    await expectInert();

    const drawing = await page.evaluate(
      (text) => {
        const svg = new DOMParser().parseFromString(text, 'image/svg+xml');
        const elements = [...svg.querySelectorAll('*')];
        return {
          tags: [...new Set(elements.map(({ tagName }) => tagName))],
          texts: elements.map((e) => e.textContent),
        };
      },
      await workbench.downloadText('SVG: Phylogeny'),
    );
    expect(drawing.tags.sort()).toEqual(['path', 'rect', 'svg', 'text', 'title']);
    expect(drawing.texts).toEqual(expect.arrayContaining(labels));

    await workbench.goTo('CorrTest');
    await workbench.getField('Outgroup').fill('<img src=y>');
    await workbench.clickButton('Run CorrTest');
    expect(await workbench.readFieldError('Outgroup')).toContain('<img src=y>');
    await expectInert();
    await workbench.getField('Outgroup').fill('');
    await workbench.clickButton('Run CorrTest');
    const cells = (await workbench.downloadCsv('Lineage rates')).map(({ Label }) => Label);
    expect(cells).toEqual(
      expect.arrayContaining(labels.map((label) => (formulas.includes(label) ? `'${label}` : label))),
    );

    await workbench.goTo('Export');
    expect(await workbench.getCard('Methods').innerText()).toContain(markup);
    await expectInert();
    const report = await workbench.downloadText('Download the report');
    const parsed = await page.evaluate((html) => {
      const { body, title } = new DOMParser().parseFromString(
        html.replace(/<style>.*?<\/style>| style="[^"]*"/gs, ''),
        'text/html',
      );
      return { title, text: body.textContent, injectedCount: body.querySelectorAll('img, script, [onerror]').length };
    }, report);
    expect(parsed).toMatchObject({ title: `Analysis of ${markup}.nwk`, injectedCount: 0 });
    for (const label of labels) expect(parsed.text).toContain(label);
    expect(parseTree(await workbench.downloadText('Newick: the tree')).tipLabels).toEqual(
      expect.arrayContaining(labels),
    );
  });

  test('a clade’s name stays text in the history, the methods, the report and the list of stored analyses', async () => {
    const workbench = await open();
    const { page } = workbench;
    const name = '</title><img src=x>';
    await workbench.dropFile('<b>tree.nwk', `(((a:1,b:1):1,(c:1,d:1):1)'${name}':1,e:3);`);
    await workbench.searchTree('<img');
    await workbench.clickButton('Analyse this clade');
    await workbench.goTo('Export');
    expect(await workbench.readCard('Methods')).toContain(`the clade ${name} (4 tips)`);
    const report = await workbench.downloadText('Download the report');
    expect(report).toContain('the clade &lt;/title&gt;&lt;img src=x&gt; (4 tips)');
    expect(report).not.toMatch(/<img|<b>|<script/);
    await workbench.waitUntilStored();
    await workbench.goTo('Open');
    expect(await workbench.readCard('Kept in this browser')).toContain('<b>tree.nwk');
    expect(await page.locator('main').locator('img, b').count()).toBe(0);
  });

  test('a control character in a label leaves the SVG well formed', async () => {
    const workbench = await open();
    await workbench.dropFile('tree.nwk', "(('a\uFFFF':1,b:1):1,c:2);");
    const svg = await workbench.downloadText('SVG: Phylogeny');
    expect(svg).toContain('>a\uFFFD<');
  });

  test('the page’s policy allows no connection to another origin', async () => {
    const { page } = await open();
    const policy = await page.locator('meta[http-equiv]').getAttribute('content');
    expect(policy).toMatch(/^default-src 'none';.* connect-src 'self';/);
    expect(policy).not.toMatch(/https?:|\*|'unsafe-/);
  });
});
