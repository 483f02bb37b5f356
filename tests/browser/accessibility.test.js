import axe from 'axe-core';
import { expect, test } from 'vitest';
import { api } from '../support/api.js';
import { cutTree, dateTree, fitClades, runStudyScenario } from './study.js';
import { describeInChromium, readFixture, simulateMolecularTree } from './suite.js';

async function expectAccessible(workbench, description) {
  const { page } = workbench;
  await workbench.waitForFigures();
  await page.evaluate(() => {
    for (const details of document.querySelectorAll('details')) details.open = true;
  });
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
  expect(
    violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    description,
  ).toEqual([]);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect(overflow, `${description} scrolls sideways`).toBeLessThanOrEqual(0);
}

const displays = [
  ['light', 1280],
  ['dark', 360],
];

describeInChromium('accessibility', (open) => {
  test.each(displays)('Dating and Clades pass axe and fit the window: %s, %i px', async (colorScheme, width) => {
    const workbench = await open({ colorScheme, viewport: { width, height: 800 } });
    await workbench.page.evaluate(axe.source);
    await workbench.dropFile('tree.nwk', api.writeTrees(simulateMolecularTree(30)));
    await workbench.goTo('Dating');
    await workbench.fillFields({ Calibrations: 't1, t30, 30, 40' });
    await workbench.page.getByRole('application').press('ArrowRight');
    await workbench.getButton('Remove calibration 1').waitFor();
    await expectAccessible(workbench, 'Dating, with a selected node');
    await dateTree(workbench, { 'Simulations for the intervals': 39, Seed: 1 });
    await expectAccessible(workbench, 'Dating, with a result');
    await workbench.clickButton('Go on to Models with this tree');
    await cutTree(workbench, 'age', { 'Age of the cut': 20, 'Fewest tips in a clade': 4 });
    await fitClades(workbench, { otherModels: ['yule'] });
    await workbench.clickButton('Sort by Clade', workbench.getCard('Estimates by clade'));
    await expectAccessible(workbench, 'Clades, with a result');
  });

  test.each(displays)(
    'every view passes axe and fits the window: %s, %i px',
    { timeout: 300_000 },
    async (colorScheme, width) => {
      const workbench = await open({ colorScheme, viewport: { width, height: 800 } });
      await workbench.page.evaluate(axe.source);
      const background = await workbench.page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      expect(Number(background.match(/\d+/)[0]) < 128).toBe(colorScheme === 'dark');
      await workbench.dropFile('broken.nwk', '((a,b');
      await expectAccessible(workbench, 'Open, with an error');
      for (const [name, views] of [
        ['dated', ['Tree', 'Shape', 'Models', 'Simulate', 'Export']],
        ['molecular', ['Models', 'CorrTest']],
        ['posterior', ['Tree', 'Shape', 'Models']],
      ]) {
        await workbench.dropFile(name, readFixture(`version-1-${name}.cladence`));
        expect(await workbench.readSubject()).toContain(name === 'posterior' ? 'sample' : name);
        for (const view of views) {
          await workbench.goTo(view);
          if (view === 'Models' && name === 'dated') await workbench.samplePosterior({ 'Effective sample size': 100 });
          await expectAccessible(workbench, `${view} of ${name}`);
        }
      }
      await runStudyScenario(workbench);
      for (const view of ['Clades', 'Dating']) {
        await workbench.goTo(view);
        await expectAccessible(workbench, view);
      }
      await workbench.goTo('Open');
      await workbench.getCard('Kept in this browser').waitFor();
      await expectAccessible(workbench, 'Open, with stored analyses');
      await workbench.page.getByRole('link', { name: 'Glossary' }).click();
      await workbench.getCard('Terms').waitFor();
      await expectAccessible(workbench, 'Glossary');
    },
  );
});
