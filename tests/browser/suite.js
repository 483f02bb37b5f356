import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { api } from '../support/api.js';
import { hasShared } from '../support/shared.js';
import { chromiumPath, launchChromium } from './browsers.js';
import { serveSite, Workbench } from './workbench.js';

/** A test on published trees, which lie outside the project. */
export const testOnRealFiles = test.skipIf(!hasShared);

/** `expect.poll` with the timeout of the page's actions. Its default of 1 s fails on a busy machine. */
export const pollValue = (readValue) => expect.poll(readValue, { timeout: 60_000 });

/**
 * Tests in Chromium. `define` gets a function that opens the workbench in a fresh profile.
 * Every test also shows that the page raised no error and asked nothing of another origin.
 */
export function describeInChromium(title, define) {
  describe.skipIf(!chromiumPath)(title, () => {
    let site;
    let browser;
    const opened = [];
    beforeAll(async () => {
      [site, browser] = await Promise.all([serveSite(), launchChromium()]);
    });
    afterAll(() => Promise.all([site?.close(), browser?.close()]));
    afterEach(async () => {
      for (const { workbench, url } of opened.splice(0)) {
        await workbench.close();
        expect(workbench.errors).toEqual([]);
        expect(
          workbench.requests.filter((request) => !request.startsWith(url) && !/^(blob|data):/.test(request)),
        ).toEqual([]);
      }
    });
    define(async ({ url = site.url, ...contextOptions } = {}) => {
      const workbench = await Workbench.open(browser, url, contextOptions);
      opened.push({ workbench, url });
      return workbench;
    });
  });
}

export function simulateDatedTrees(options) {
  return api.simulate({ model: 'birth-death', parameters: { lambda: 1, mu: 0.4 }, tips: 60, seed: 2, ...options })
    .trees;
}

/** A dated tree with its lengths turned into substitutions. */
export const simulateMolecularTree = (tips = 80) =>
  api.simulateRates(simulateDatedTrees({ tips })[0], { model: 'autocorrelated', seed: 3 }).trees[0];

/** NEXUS text of trees with the same tips, as a posterior sample has. */
export const createPosteriorText = (count = 20, tips = 30) =>
  api.writeTrees(api.readTrees(api.writeTrees(simulateDatedTrees({ tips, count })).replace(/\bt(?=\d)/g, 'sp')).trees, {
    format: 'nexus',
  });

export const getModelTitle = (model) => api.describeModels({ model })[0].title;

export const fixtureDirectory = join(import.meta.dirname, 'saved');

export const readFixture = (name) => readFileSync(join(fixtureDirectory, name), 'utf8');

/** Returns the runs of one kind from the text of a saved analysis. */
export const listSavedRuns = (text, kind) => JSON.parse(text).runs.filter((run) => run.kind === kind);

/** Returns the label that the library declares for a setting. */
export const getSettingLabel = (name) =>
  api
    .describeModels()
    .flatMap((model) => model.settingDescriptions)
    .find((setting) => setting.name === name).label;
