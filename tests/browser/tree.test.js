import { appendFileSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { api, parseTree } from '../support/api.js';
import { getSharedPath, readReferenceCases, readSharedData } from '../support/shared.js';
import { createPosteriorText, describeInChromium, pollValue, simulateDatedTrees, testOnRealFiles } from './suite.js';
import { parseNumber } from './workbench.js';

const apes = '(((Homo:6,Pan:6)Hominini:2,Gorilla:8)Homininae:10,(Hylobates:5,Nomascus:5):13);';
const readSelection = ({ page }) => page.locator('.selection output').innerText();

async function exportTree(workbench) {
  await workbench.goTo('Export');
  return parseTree(await workbench.downloadText('Newick: the tree'));
}

describeInChromium('opening trees', (open) => {
  test('text can be typed, pasted on the page, or dropped gzipped', async () => {
    const workbench = await open();
    await workbench.getField('Or paste the trees').fill(apes);
    await workbench.clickButton('Open the text');
    expect(await workbench.readFacts('Summary')).toMatchObject({ Tips: '5', Height: '18', Ultrametric: 'yes' });
    await workbench.page.evaluate(() => {
      const clipboardData = new DataTransfer();
      clipboardData.setData('text/plain', '((a,b),c);');
      document.body.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
    });
    await workbench.waitUntilIdle();
    expect(await workbench.readFacts('Summary')).toMatchObject({ Tips: '3', Height: '–' });
    await workbench.dropFile('apes.nwk.gz', gzipSync(apes));
    expect(await workbench.readSubject()).toBe('apes.nwk.gz · 5 tips');
  });

  test('a bad file says where it is wrong, and keeps what was open', async () => {
    const workbench = await open();
    await workbench.dropFile('apes.nwk', apes);
    await workbench.dropFile('broken.nwk', '((a:1,b:1):1,\n(c:1,d:x):1);');
    expect(await workbench.readFailure()).toMatch(/Opening failed.*line 2/is);
    expect(await workbench.readSubject()).toBe('apes.nwk · 5 tips');
  });

  test('a file that is still being written is read as it was when opened', async () => {
    using directory = mkdtempDisposableSync(join(tmpdir(), 'cladence-'));
    const path = join(directory.path, 'run.trees');
    const trees = api.readTrees(createPosteriorText(10)).trees;
    writeFileSync(path, api.writeTrees(trees));
    const workbench = await open();
    await workbench.pickFile('Choose a file', path);
    appendFileSync(path, api.writeTrees(trees));
    await workbench.fillFields({ 'Burn-in': '50%' });
    await workbench.clickButton('Apply');
    expect(await workbench.readSubject()).toBe('run.trees · 5 trees, each on its own');
  });

  test('weighted trees lose no burn-in', async () => {
    const workbench = await open();
    await workbench.dropFile(
      'run.trprobs',
      createPosteriorText(10)
        .replace(/(tree \S+ =)/gi, '$1 [&W 0.1]')
        .replace('0.1]', '0.5]'),
    );
    expect(await workbench.readSubject()).toContain('10 trees');
    expect(await workbench.readCard('Posterior sample')).toContain('gives each tree a weight');
  });

  test('the warning of a cut-short file stands on the view that is open, and is explained', async () => {
    const workbench = await open();
    await workbench.dropFile('apes.nwk', apes);
    await workbench.goTo('Shape');
    await workbench.dropFile('run.trees', api.writeTrees(simulateDatedTrees({ tips: 10, count: 4 })).slice(0, -50));
    const warnings = workbench.page.locator('main > .warnings');
    expect(await warnings.innerText()).toContain('tree 4');
    await warnings.getByRole('link', { name: 'Explain' }).click();
    expect(await workbench.page.getByRole('dialog').innerText()).toContain('The file is cut short');
    await workbench.clickButton('Close');
    await workbench.waitForFigure('Lineages through time');
  });

  test('every example opens, and says that it is simulated', async () => {
    const workbench = await open();
    const titles = await workbench.getCard('Simulated examples').locator('strong').allInnerTexts();
    expect(titles.length).toBeGreaterThan(2);
    for (const title of titles) {
      await workbench.goTo('Open');
      await workbench.openExample(title);
      expect(await workbench.readSubject()).toMatch(new RegExp(`^${title} · \\d+ tips simulated$`));
    }
  });

  testOnRealFiles('files from other programs open and are drawn', async () => {
    const workbench = await open();
    const cases = readReferenceCases('reading').filter(
      ({ call, tree }) => call === 'readTrees' && tree.file?.includes('dialects'),
    );
    expect(cases.length).toBeGreaterThan(10);
    for (const { tree } of cases) {
      await workbench.goTo('Open');
      await workbench.pickFile('Choose a file', getSharedPath('data', tree.file));
      const { trees } = api.readTrees(readSharedData(tree.file));
      const tips = trees[Math.floor(trees.length / 10)].tipCount;
      expect(parseNumber((await workbench.readFacts('Summary')).Tips), tree.file).toBe(tips);
    }
  });
});

describeInChromium('the tree', (open) => {
  test('a click on a branch chooses its clade, which can be analysed and undone', async () => {
    const workbench = await open();
    await workbench.dropFile('apes.nwk', apes);
    // The gibbons' branch is the long one between the last two of five rows.
    await workbench.page.locator('canvas').click({ position: { x: 200, y: 6 + (4 * 474) / 5 } });
    expect(await readSelection(workbench)).toBe('The clade of Hylobates and Nomascus (2 tips) · branch length 13');
    await workbench.clickButton('Analyse this clade');
    expect(await workbench.readFacts('Summary')).toMatchObject({ Tips: '2', Height: '5' });
    await workbench.page.keyboard.press('Control+z');
    await pollValue(() => workbench.readFacts('Summary')).toMatchObject({ Tips: '5' });
    await workbench.page.keyboard.press('Control+Shift+z');
    await pollValue(() => workbench.readFacts('Summary')).toMatchObject({ Tips: '2' });
  });

  test('the keyboard alone reaches a clade and drops it', async () => {
    const workbench = await open();
    const { keyboard } = workbench.page;
    const tabTo = async (target, key = 'Tab') => {
      for (let pressCount = 0; pressCount < 40; pressCount++) {
        if (await target.evaluate((element) => element === document.activeElement)) return;
        await keyboard.press(key);
      }
      throw new Error(`Tab does not reach ${target}`);
    };
    await tabTo(workbench.getField('Or paste the trees'));
    await keyboard.type(apes);
    await tabTo(workbench.getButton('Open the text'));
    await keyboard.press('Enter');
    await tabTo(workbench.page.locator('canvas'));
    for (const key of ['Right', 'Right', 'Down', 'Up', 'Right', 'Right', 'Left']) await keyboard.press(`Arrow${key}`);
    expect(await readSelection(workbench)).toContain('The clade Hominini (2 tips)');
    await tabTo(workbench.getButton('Drop it'), 'Shift+Tab');
    await keyboard.press('Enter');
    await workbench.waitUntilIdle();
    expect((await exportTree(workbench)).tipLabels).toEqual(['Gorilla', 'Hylobates', 'Nomascus']);
  });

  test('each problem comes with its remedy, and errors stand at their field', async () => {
    const workbench = await open();
    await workbench.dropFile('unrooted.nwk', '(out:9,(a:2,b:2):1,((c:1,d:1):1,(e:1.5,fossil:0.5):0.5):1);');
    const [advice, edit] = [workbench.getCard('What suits this tree'), workbench.getCard('Edit')];
    await workbench.expandSection('Root on an outgroup', advice);
    await workbench.getField('Outgroup', advice).first().fill('out');
    await workbench.clickButton('Root on the outgroup', advice);
    expect(await workbench.readSubject()).toContain('6 tips');
    await workbench.expandSection('Make ultrametric', advice);
    await workbench.clickButton('Level the tips', advice);
    const [refusal] = await workbench.readErrors();
    expect(refusal).toContain('“Drop extinct tips”');
    expect(refusal).not.toContain('`');
    await workbench.expandSection('Drop extinct tips', advice);
    await workbench.clickButton('Drop the extinct tips', advice);
    await workbench.expandSection('Drop tips', edit);
    await workbench.fillFields({ 'Tips to drop': 'nobody' });
    await workbench.clickButton('Drop these tips');
    expect(await workbench.readFieldError('Tips to drop')).toContain('nobody');
    await workbench.fillFields({ 'Tips to drop': '"","x"\n"1","a"\n' });
    await workbench.clickButton('Drop these tips');
    await workbench.expandSection('Rescale', edit);
    for (const [height, error] of [['1,5', /^“Crown age” has a comma/], ['-1', /^“Crown age” must be/], ['1.5']]) {
      await workbench.fillFields({ 'Crown age': height });
      await workbench.clickButton('Set the age');
      if (error) expect(await workbench.readFieldError('Crown age')).toMatch(error);
    }
    const tree = await exportTree(workbench);
    expect(tree.tipLabels.toSorted()).toEqual(['b', 'c', 'd', 'e']);
    expect(api.summarize(tree)).toMatchObject({ rooted: true, ultrametric: true, height: expect.closeTo(1.5, 12) });
  });

  test('search prefers the start of a word, and selects the clade of its matches', async () => {
    const workbench = await open();
    await workbench.dropFile('trees.nwk', '(Abies_alpinus:3,((Pinus_a:1,Pinus_b:1):1,Pinus_c:2):1)[&note=1];');
    await workbench.searchTree('Pinus');
    expect(await readSelection(workbench)).toContain('Pinus_a');
    await workbench.clickButton('Clade of 3 matches');
    expect(await readSelection(workbench)).toContain('The clade of Pinus_a and Pinus_c (3 tips)');
    await workbench.goTo('Export');
    expect(await workbench.downloadText('Newick: the tree')).not.toContain('[');
    expect(await workbench.downloadText('NEXUS: the tree')).toContain('[&note=1]');
  });

  test('at 1280 × 800, 87 tips have their whole names, and a selection’s actions stay on screen', async () => {
    const recordLabels = () => {
      const { fillText } = CanvasRenderingContext2D.prototype;
      window.labelEnds = {};
      CanvasRenderingContext2D.prototype.fillText = function (text, x, y, maxWidth = Infinity) {
        window.labelEnds[text] = x + Math.min(this.measureText(text).width, maxWidth);
        fillText.call(this, text, x, y);
      };
    };
    const workbench = await open({ initScript: recordLabels });
    const { page } = workbench;
    const text = api.writeTrees(simulateDatedTrees({ tips: 87 })).replace('t87', 'W'.repeat(90));
    await workbench.dropFile('tree.nwk', text);
    const canvas = page.locator('canvas');
    const { width, height } = await canvas.boundingBox();
    await page.waitForFunction(() => 't1' in window.labelEnds);
    const labelEnds = await page.evaluate(() => window.labelEnds);
    for (const label of parseTree(text).tipLabels) expect(labelEnds[label], label).toBeLessThanOrEqual(width);
    await canvas.click({ position: { x: width - 20, y: height - 55 } });
    const { y } = await workbench.getButton('Drop it').boundingBox();
    expect(y).toBeGreaterThanOrEqual(0);
    expect(y).toBeLessThan(770);
  });

  test('a clade of a sample has the same tips in every tree, and a failed edit names its tree', async () => {
    const workbench = await open();
    await workbench.dropFile(
      'run.trees',
      `${'(((a:1,b:1)AB:1,c:2)ABC:1,(d:2,e:2):1);'.repeat(3)}(((a:1,d:1):1,c:2):1,(b:2,e:1):1);`,
    );
    await workbench.expandSection('Make ultrametric');
    await workbench.clickButton('Level the tips');
    expect((await workbench.readErrors())[0]).toMatch(/failed on 1 of 4 trees.*Tree 4: /);
    await workbench.searchTree('ABC');
    await workbench.clickButton('Analyse this clade');
    await workbench.goTo('Export');
    expect(await workbench.readCard('Methods')).toContain('which form a clade in 75% of the trees');
    const { trees } = api.readTrees(await workbench.downloadText('Newick: the trees'));
    expect(trees.map(({ tipLabels }) => tipLabels.toSorted().join())).toEqual(Array(4).fill('a,b,c'));
  });

  testOnRealFiles('a named clade of a large tree is found and analysed', async () => {
    const workbench = await open();
    await workbench.dropFile('plants.nwk', readSharedData('trees/vascular-plants.nwk'));
    await workbench.searchTree('magnoliidae');
    await workbench.clickButton('Analyse this clade');
    const clade = api.extractClade(parseTree(readSharedData('trees/vascular-plants.nwk')), { label: 'Magnoliidae' });
    expect(parseNumber((await workbench.readFacts('Summary')).Tips)).toBe(clade.tipCount);
  });
});

describeInChromium('shape', (open) => {
  testOnRealFiles('whales have the reference β and γ', async () => {
    const workbench = await open();
    await workbench.dropFile('whales.nwk', readSharedData('trees/whales.nwk'));
    await workbench.goTo('Shape');
    expect(await workbench.readFacts('Balance')).toMatchObject({
      'Aldous’ β': '−1.229',
      '95% interval': '−1.51 to −0.84',
    });
    expect(await workbench.readFacts('Tempo')).toMatchObject({ 'Pybus and Harvey’s γ': '−0.463' });
    await workbench.waitForFigure('Likelihood of β');
    await workbench.waitForFigure('Lineages through time');
    expect((await workbench.downloadCsv('Lineages through time')).at(-1)).toMatchObject({ Lineages: '87' });
  });

  test('β at its bound is flagged', async () => {
    const workbench = await open();
    await workbench.dropFile('balanced.nwk', '(((a,b),(c,d)),((e,f),(g,h)));');
    await pollValue(() => workbench.readFacts('Summary')).toMatchObject({ β: '10 (bound)' });
  });

  test('a posterior sample gets burn-in and a result for each tree, and is pooled only when asked', async () => {
    const workbench = await open();
    const text = createPosteriorText();
    await workbench.dropFile('run.trees', text);
    expect(await workbench.readSubject()).toBe('run.trees · 18 trees, each on its own');
    await workbench.getField('Burn-in').fill('25%');
    await workbench.getField('Keep one tree in').fill('3');
    await workbench.clickButton('Apply');
    await workbench.goTo('Shape');
    const { trees } = api.readTrees(text, { burnin: 5, thin: 3 });
    const rows = await workbench.downloadCsv('β of each tree');
    expect(rows.map((row) => Number(row.β))).toEqual(trees.map((tree) => api.estimateBeta(tree).beta));
    expect(Object.keys((await workbench.readTable('Summary over all trees'))[0])).toContain('Range of 95% of trees');
    const [combined] = await workbench.downloadCsv('β over the sample');
    expect([combined['Lower 95%'], combined['Upper 95%']].map(Number)).toEqual(
      api.combineEstimates(trees, 'estimateBeta').estimates.beta.interval,
    );
    await workbench.goTo('Tree');
    await workbench.page.getByLabel('Pooled').click();
    await workbench.goTo('Shape');
    expect(await workbench.page.locator('main > .warnings').innerText()).toContain('falsely narrow');
    await workbench.waitForFigure('Pooled against single-tree β');
    const [pooled] = await workbench.downloadCsv('Balance');
    expect(Number(pooled.β)).toBe(api.estimateBeta(trees, { independent: true }).beta);
  });
});
