import { expect, test } from 'vitest';
import { api } from '../support/api.js';
import { describeInChromium, simulateMolecularTree } from './suite.js';
import { Workbench } from './workbench.js';

const text = api.writeTrees(simulateMolecularTree(20));

const openSecondTab = ({ page }) => Workbench.openInContext(page.context(), page.url().replace(/#.*/, ''));

async function dropTip(workbench, label) {
  await workbench.goTo('Tree');
  await workbench.searchTree(label);
  await workbench.clickButton('Drop it');
  await workbench.waitUntilStored();
}

describeInChromium('storage in the browser', (open) => {
  test('results and typed text survive leaving the view and a reload, until they are forgotten', async () => {
    const workbench = await open();
    await workbench.dropFile('tree.nwk', text);
    await workbench.goTo('CorrTest');
    await workbench.pickFile('Load a list or MEGA groups file', {
      name: 'outgroup.txt',
      mimeType: 'text/plain',
      buffer: Buffer.from('t1\nt2\n'),
    });
    await workbench.expandSection('More options');
    await workbench.fillFields({ Seed: 42 });
    await workbench.goTo('Shape');
    const saved = await workbench.saveAnalysis();
    await workbench.waitUntilStored();
    await workbench.reload();
    expect(await workbench.saveAnalysis()).toBe(saved);
    await workbench.goTo('CorrTest');
    expect(await workbench.getField('Outgroup').inputValue()).toBe('t1\nt2');
    expect(await workbench.getField('Seed').inputValue()).toBe('42');

    await workbench.goTo('Open');
    await workbench.clickButton('Forget it');
    await workbench.getCard('Kept in this browser').waitFor({ state: 'detached' });
    await workbench.reload();
    expect(await workbench.page.locator('.subject, .stored').count()).toBe(0);
  });

  test('two tabs do not overwrite each other, and the work of a closed tab can be continued', async () => {
    const first = await open();
    await first.dropFile('tree.nwk', text);
    await first.waitUntilStored();
    const second = await openSecondTab(first);
    await second.clickButton('Continue: tree.nwk');
    await dropTip(second, 't20');
    await dropTip(second, 't19');
    await first.page.bringToFront();
    await first.waitUntilStored();
    await first.reload();
    expect(await first.readSubject()).toContain('20 tips');
    await dropTip(first, 't18');
    await second.page.bringToFront();
    await second.reload();
    expect(await second.readSubject()).toContain('18 tips');
    await first.page.close();
    await second.goTo('Open');
    await second.clickButton('Continue: tree.nwk');
    expect(await second.readSubject()).toContain('19 tips');
    expect(second.errors).toEqual([]);
  });

  test.each([
    ['is full', `IDBObjectStore.prototype.put = () => { throw new DOMException('', 'QuotaExceededError'); }`],
    ['is not available', `IDBFactory.prototype.open = () => { throw new DOMException('Denied', 'SecurityError'); }`],
  ])('a store that %s is reported, and the page still works', async (cause, initScript) => {
    const workbench = await open({ initScript });
    await workbench.dropFile('tree.nwk', text);
    expect(await workbench.page.locator('main > .error').innerText()).toMatch(
      new RegExp(`storage ${cause}.*save the analysis`),
    );
    expect(JSON.parse(await workbench.saveAnalysis()).dataset.source.name).toBe('tree.nwk');
  });
});
