import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { api } from '../support/api.js';
import { describeInChromium, fixtureDirectory, listSavedRuns, readFixture, simulateDatedTrees } from './suite.js';

const listFixtures = (version) =>
  readdirSync(fixtureDirectory).filter((name) => name.startsWith(`version-${version}-`));

const normalizeTrees = (text) => api.writeTrees(api.readTrees(text).trees, { format: 'nexus' });

/** Lists what a version 1 file holds as the runs that it must become, with the row that each check examines. */
function listExpectedRuns({ results, simulation }) {
  const { beta, shapeByTree, comparison, comparisonByTree, corrTest } = results;
  const checks = Object.entries(comparison?.checks ?? {}).flatMap(([row, rowChecks]) =>
    Object.entries(rowChecks).map(([kind, { options, result, nullRow }]) => {
      const fits = [nullRow, row].flatMap((index) => comparison.result.rows[index] ?? []);
      const inputs = [
        { type: 'trees' },
        ...fits.map(({ logLikelihood }) => ({ key: expect.stringContaining(`${logLikelihood}`) })),
      ];
      return { kind, options, result, inputs };
    }),
  );
  const rates = corrTest && { $array: 'Float64Array', values: corrTest.result.rates };
  return [
    beta && { kind: 'beta', ...beta },
    shapeByTree && { kind: 'perTreeBeta', result: shapeByTree.beta },
    shapeByTree && { kind: 'perTreeSummary', result: shapeByTree.summary },
    comparison && { kind: 'comparison', options: { ...comparison.options, resolution: 0 }, result: comparison.result },
    ...checks,
    comparisonByTree && { kind: 'perTreeComparison', ...comparisonByTree },
    corrTest && { kind: 'corrTest', options: corrTest.options, result: { ...corrTest.result, rates } },
    simulation && {
      kind: 'simulation',
      options: simulation.options,
      result: { trees: { $trees: normalizeTrees(simulation.trees) } },
    },
  ].filter(Boolean);
}

async function expectEveryViewDrawn(workbench) {
  for (const view of ['Shape', 'Models', 'CorrTest', 'Simulate']) {
    await workbench.goTo(view);
    await workbench.waitForFigures();
    expect(await workbench.page.locator('.plot[hidden] + figcaption, .failure, .error').allInnerTexts(), view).toEqual(
      [],
    );
  }
}

// The fixtures stand for files on users' disks. Never regenerate them: add some for each new version.
describeInChromium('the saved analysis', (open) => {
  test.each(listFixtures(1))('%s is migrated whole', async (name) => {
    const workbench = await open();
    const original = JSON.parse(readFixture(name));
    await workbench.dropFile(name, readFixture(name));
    const text = await workbench.saveAnalysis();
    const { source, edits, pooled, shown, software, results } = original;
    expect(JSON.parse(text)).toMatchObject({
      version: 2,
      software,
      dataset: {
        source: { ...source, priorEdits: edits },
        pooled,
        shownIndex: shown,
        originalTrees: { $trees: normalizeTrees(original.trees) },
      },
      runs: listExpectedRuns(original),
    });
    for (const { description } of edits) expect(await workbench.readCard('Methods')).toContain(description);
    await workbench.dropFile('migrated.json', text);
    await expectEveryViewDrawn(workbench);
    await workbench.goTo('Models');
    if (results.comparisonByTree) expect(await workbench.readTable('Estimates from single trees')).not.toEqual([]);
    if (results.comparison?.checks[0].bootstrap) {
      for (const title of ['Bootstrap estimates', 'Adequacy tests', 'Ratio tests'])
        expect(await workbench.readTable(title)).not.toEqual([]);
      await workbench.getField('Rank by').selectOption('bic');
      await workbench.waitUntilIdle();
      const [{ result }] = listSavedRuns(await workbench.saveAnalysis(), 'comparison');
      expect(result.rows.map(({ bic }) => bic)).toEqual(
        results.comparison.result.rows.map(({ bic }) => bic).sort((a, b) => a - b),
      );
    }
  });

  test.each(listFixtures(2))('%s opens whole', async (name) => {
    const workbench = await open();
    await workbench.dropFile(name, readFixture(name));
    const normalize = (text) => JSON.parse(text, (key, value) => (key === '$trees' ? normalizeTrees(value) : value));
    expect(normalize(await workbench.saveAnalysis())).toEqual(normalize(readFixture(name)));
    await expectEveryViewDrawn(workbench);
  });

  test('a dated tree with rounded lengths is still dated after it is rescaled and reopened', async () => {
    const workbench = await open();
    const text = api.writeTrees(simulateDatedTrees()).replace(/(?<=:)[\d.e-]+/g, (length) => Number(length).toFixed(2));
    await workbench.dropFile('rounded.nwk', text);
    await workbench.expandSection('Rescale');
    await workbench.fillFields({ Factor: 0.3712 });
    await workbench.clickButton('Multiply the lengths');
    await workbench.dropFile('analysis.json', await workbench.saveAnalysis());
    expect(await workbench.readFacts('Summary')).toMatchObject({ Ultrametric: 'yes' });
  });

  test('another file takes over none of the work, and Undo and Redo lose none', async () => {
    const workbench = await open();
    const clickHistory = (name) => workbench.page.getByRole('button', { name }).click();
    await workbench.dropFile('analysis.json', readFixture('version-1-dated.cladence'));
    const first = await workbench.saveAnalysis();
    await workbench.dropFile('other.nwk', api.writeTrees(simulateDatedTrees()));
    await workbench.goTo('Shape');
    const second = await workbench.saveAnalysis();
    expect(JSON.parse(second).runs.map(({ kind }) => kind)).toEqual(['beta']);
    await clickHistory('Undo: opened other.nwk');
    expect(await workbench.saveAnalysis()).toBe(first);
    await clickHistory('Redo: opened other.nwk');
    expect(await workbench.saveAnalysis()).toBe(second);
  });

  test('a file that is damaged or too new is refused with the cause', async () => {
    const workbench = await open();
    const version1 = readFixture('version-1-dated.cladence');
    await workbench.dropFile('analysis.json', version1);
    const version2 = await workbench.saveAnalysis();
    await workbench.dropFile('kept.nwk', '((a,b),c);');
    const modify = (text, change) => {
      const saved = JSON.parse(text);
      change(saved);
      return JSON.stringify(saved);
    };
    for (const [content, cause] of [
      [version2.slice(0, 500), 'not complete JSON'],
      ['{"name": "package"}', 'neither a tree file nor a saved analysis'],
      [modify(version2, (saved) => Object.assign(saved, { version: 3 })), 'Open it in a newer Cladence'],
      [modify(version2, (saved) => Object.assign(saved.runs[0], { kind: 'future' })), 'unknown kind “future”'],
      [modify(version2, (saved) => Object.assign(saved.runs[0], { call: 'eval' })), 'runs.0.call'],
      [modify(version2, (saved) => saved.runs.splice(1, 1)), 'refers to a missing tree or fit'],
      [modify(version1, (saved) => Object.assign(saved, { shown: 5 })), 'is not one of its trees'],
      [
        modify(version1, (saved) => saved.edits.push({ call: 'eval', options: {}, description: '' })),
        /edits\.\d\.call/,
      ],
      [modify(version1, (saved) => delete saved.results.comparison.result.rows[1].aic), 'result.rows.1.aic'],
    ]) {
      await workbench.dropFile('analysis.json', content);
      expect(await workbench.readFailure()).toMatch(cause);
      expect(await workbench.readSubject()).toBe('kept.nwk · 3 tips');
    }
  });
});
