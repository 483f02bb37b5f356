import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempDisposableSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { expect, test } from 'vitest';
import { runKinds } from '../../demo/analysis/kinds/index.ts';
import { projectRoot } from '../../js/scripts/shell.js';
import { api } from '../support/api.js';
import { runStudyScenario } from './study.js';
import {
  describeInChromium,
  getModelTitle,
  getSettingLabel,
  readFixture,
  simulateDatedTrees,
  simulateMolecularTree,
} from './suite.js';

/** Runs a script in Node with no other file, and returns its exports as a saved analysis would hold them. */
function runScript(script) {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'cladence-'));
  mkdirSync(join(directory.path, 'node_modules'));
  symlinkSync(projectRoot, join(directory.path, 'node_modules', 'cladence'), 'junction');
  const runner = `
    import { writeFileSync } from 'node:fs';
    import { load } from 'cladence/sync';
    const { writeTrees } = await load();
    const isTree = (value) => typeof value?.isTip === 'function';
    const format = 'nexus';
    function encode(key) {
      const value = this[key];
      if (isTree(value)) return { $tree: writeTrees([value], { format }) };
      if (Array.isArray(value) && isTree(value[0])) return { $trees: writeTrees(value, { format }) };
      if (value instanceof Float64Array) return { $array: 'Float64Array', values: [...value] };
      return typeof value === 'number' && !Number.isFinite(value) ? { $number: String(value) } : value;
    }
    writeFileSync('out.json', JSON.stringify({ ...(await import('./analysis.mts')) }, encode));`;
  writeFileSync(join(directory.path, 'analysis.mts'), script);
  writeFileSync(join(directory.path, 'run.mjs'), runner);
  execFileSync(process.execPath, ['run.mjs'], { cwd: directory.path, stdio: ['ignore', 'ignore', 'inherit'] });
  return JSON.parse(readFileSync(join(directory.path, 'out.json'), 'utf8'));
}

const replicateOptions = { replicates: 20, seed: 11 };

async function runCorrTest(workbench) {
  await workbench.goTo('CorrTest');
  await workbench.expandSection('More options');
  await workbench.fillFields({ Outgroup: 't1', 'Simulations for a P-value': 20, Seed: 77 });
  await workbench.clickButton('Run CorrTest');
}

/** Between them, the scenarios make a run of every kind. */
const scenarios = {
  async 'a pasted, edited tree'(workbench) {
    await workbench.fillFields({ 'Or paste the trees': api.writeTrees(simulateMolecularTree(40)) });
    await workbench.clickButton('Open the text');
    await workbench.searchTree('t17');
    await workbench.clickButton('Drop it');
    await workbench.goTo('Shape');
    await workbench.fitModels({ models: ['weibull', 'exponential'] });
    await workbench.selectModel(getModelTitle('weibull'));
    await workbench.clickButton('Map the surface');
    await workbench.runReplicates('Bootstrap', 'Run the bootstrap', replicateOptions);
    await workbench.runReplicates('Adequacy', 'Test adequacy', replicateOptions);
    await workbench.runReplicates('Test against a simpler model', 'Test the ratio', replicateOptions);
    await workbench.samplePosterior({ 'Effective sample size': 100, Seed: 3 });
    await workbench.runReplicates('Posterior predictive test', 'Run the predictive test', replicateOptions);
    await workbench.getField('Rank by').selectOption('bic');
    await runCorrTest(workbench);
  },
  async 'a thinned sample'(workbench) {
    const sample = api.simulateRates(simulateDatedTrees({ tips: 30 })[0], {
      model: 'autocorrelated',
      count: 10,
      seed: 1,
    });
    await workbench.dropFile(
      'run.t',
      api.writeTrees(sample.trees, { annotations: false }).replace(/\bt(?=\d\d)/g, 'sp'),
    );
    await workbench.fillFields({ 'Keep one tree in': 2 });
    await workbench.clickButton('Apply');
    await workbench.searchTree('sp17');
    await workbench.clickButton('Drop it');
    await workbench.page.getByLabel('Show tree').fill('3');
    await workbench.goTo('Shape');
    await workbench.fitModels({ models: ['exponential'] });
    await workbench.samplePosterior({ 'Effective sample size': 100, Seed: 3 });
    await workbench.goTo('Simulate');
    await workbench.fillFields({ Tips: 8, Trees: 2 });
    await workbench.clickButton('Simulate');
    await runCorrTest(workbench);
  },
  async 'rates that shift among lineages'(workbench) {
    await workbench.dropFile('tree.nwk', api.writeTrees(simulateDatedTrees({ tips: 20 })));
    await workbench.fitModels({ models: ['lineage-shifts'], fields: { [getSettingLabel('classes')]: 2 } });
  },
  'a dated tree and its clades': runStudyScenario,
};

describeInChromium('exporting', (open) => {
  test('every kind of run is saved, reopened, repeated by the script and reported', async () => {
    const kinds = new Set();
    for (const [name, runScenario] of Object.entries(scenarios)) {
      const workbench = await open();
      await runScenario(workbench);
      const saved = await workbench.saveAnalysis();
      const { dataset, runs } = JSON.parse(saved);
      const repeated = runScript(await workbench.downloadText('TypeScript: script'));
      for (const { kind, id, result } of runs) {
        kinds.add(kind);
        expect(repeated[kind + id], `${kind} of ${name}`).toMatchObject(result);
      }

      const later = await open();
      await later.dropFile('analysis.json', saved);
      expect(await later.saveAnalysis()).toBe(saved);
      expect(await later.downloadText('Text: methods')).toBe(await workbench.downloadText('Text: methods'));
      const report = await later.downloadText('Download the report');
      expect(report.match(/<h2>[^<]+/g).length).toBeGreaterThan(runs.filter(({ reported }) => reported).length);
      expect(report).not.toMatch(/<(button|input|script)\b|class="error"|class="plot" hidden/);
      // A dated tree has no CorrTest form.
      if (dataset.undatedTree || runs.every(({ kind }) => kind !== 'corrTest')) continue;
      await later.goTo('CorrTest');
      expect(await later.getField('Outgroup').inputValue()).toBe('t1');
      expect(await later.getField('Seed').inputValue()).toBe('77');
    }
    expect([...kinds].sort()).toEqual(runKinds.map(({ name }) => name).sort());
  });

  test('the methods describe exactly the results that are chosen', async () => {
    const workbench = await open();
    await workbench.dropFile('tree.nwk', api.writeTrees(simulateDatedTrees({ tips: 20 })));
    const fields = { 'Stem age': 30, [getSettingLabel('shiftAges')]: 1 };
    await workbench.fitModels({ models: ['yule', 'critical', 'birth-death'], fields });
    for (const model of ['yule', 'critical', 'birth-death']) await workbench.selectModel(getModelTitle(model));
    await workbench.runReplicates('Adequacy', 'Test adequacy', { replicates: 0 });
    await workbench.runReplicates('Bootstrap', 'Run the bootstrap', replicateOptions);
    await workbench.goTo('Export');
    const methods = await workbench.downloadText('Text: methods');
    expect(methods).toContain('began at the stem at age 30');
    expect(methods).toContain('(20 replicates; seed 11)');
    expect(methods).toContain(api.describeModels({ model: 'birth-death' })[0].citations[0]);
    expect(methods.match(/profile-likelihood intervals/g)).toHaveLength(1);
    expect(methods).not.toMatch(/adequacy|shift|β|γ/i);
    await workbench.getField(`Bootstrap: ${getModelTitle('birth-death')}`).uncheck();
    expect(await workbench.readCard('Methods')).not.toContain('bootstrap');
    expect(await workbench.downloadText('Download the report')).not.toContain('Bootstrap');
  });

  test('the report stands alone, with its figures, seeds and explanations, and passes axe', async () => {
    const workbench = await open();
    await workbench.dropFile('analysis.json', readFixture('version-1-dated.cladence'));
    await workbench.goTo('Export');
    using directory = mkdtempDisposableSync(join(tmpdir(), 'cladence-'));
    const path = join(directory.path, 'report.html');
    writeFileSync(path, await workbench.downloadText('Download the report'));
    const { page } = await open({ url: pathToFileURL(path).href, offline: true });
    const headings = await page.locator('h2').allInnerTexts();
    expect(headings[0]).toBe('What the data support');
    expect(headings.slice(-3)).toEqual(['Methods', 'Seeds', 'Terms and warnings']);
    expect(await page.locator('main').innerText()).toMatch(/Results from Cladence 0\.1\.0.*Simulation\s+441777/s);
    expect(await page.locator('figure').count()).toBeGreaterThan(10);
    expect(await page.locator('figure:not(:has(svg))').count()).toBe(0);
    const brokenLinks = await page.evaluate(
      () => [...document.links].filter(({ hash }) => !document.querySelector(hash)).length,
    );
    expect(brokenLinks).toBe(0);
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ['violations'] }));
    expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  });
});
