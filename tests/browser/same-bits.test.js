import * as cladence from 'cladence';
import { expect, onTestFinished, test } from 'vitest';
import { chromiumPath, launchChromium } from './browsers.js';
import { serveLibrary } from './workbench.js';

/** Runs unchanged in Node and in the page. JSON gives each double's shortest exact digits. */
async function computeSeededResults(library) {
  const seed = 2024;
  const dated = await library.simulate({
    model: 'birth-death',
    parameters: { lambda: 1, mu: 0.5 },
    tips: 40,
    count: 50,
    seed,
  });
  const speciation = { model: 'weibull', parameters: { shape: 0.7, scale: 1 } };
  const extinction = { model: 'exponential', parameters: { rate: 0.2 } };
  const waitingTime = await library.simulate({ speciation, extinction, tips: 30, count: 50, seed });
  const [tree] = dated.trees;
  const fit = await library.fit(tree, { model: 'birth-death' });
  const molecular = await library.simulateRates(tree, { model: 'independent', count: 5, seed });
  return JSON.stringify({
    trees: await library.writeTrees([...dated.trees, ...waitingTime.trees, ...molecular.trees]),
    bootstrap: await library.bootstrap(tree, fit, { replicates: 100, seed }),
    adequacy: await library.testAdequacy(tree, fit, { replicates: 100, seed }),
    corrTest: await library.corrTest(molecular.trees[0], { replicates: 100, seed }),
  });
}

test.skipIf(!chromiumPath)('one seed gives the same bits on 1, 2 and 4 workers in Chromium as in Node', async () => {
  const [server, browser] = await Promise.all([serveLibrary(), launchChromium()]);
  onTestFinished(() => Promise.all([server.close(), browser.close()]));
  const nodeResults = await computeSeededResults(cladence);
  expect(JSON.parse(nodeResults).bootstrap.parameters.lambda.replicates).toHaveLength(100);
  for (const workers of [1, 2, 4]) {
    const page = await browser.newPage();
    await page.goto(server.url);
    const chromiumResults = await page.evaluate(`import(location.href).then((library) => {
      library.configure({ workers: ${workers} });
      return (${computeSeededResults})(library);
    })`);
    expect(page.workers()).toHaveLength(workers);
    expect(chromiumResults).toBe(nodeResults);
  }
});
