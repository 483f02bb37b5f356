import { compareMarginalLikelihoods, formatTraceLog } from 'cladence/sync';
import { expect, test } from 'vitest';
import { listParameterPairs } from '../../demo/charts/posterior.ts';
import { api } from '../support/api.js';
import {
  createPosteriorText,
  describeInChromium,
  getModelTitle,
  getSettingLabel,
  listSavedRuns,
  simulateDatedTrees,
} from './suite.js';

const treeText = api.writeTrees(simulateDatedTrees({ tips: 30 }));
const { trees } = api.readTrees(treeText);
const samplerFields = { 'Effective sample size': 200, Seed: 4 };
const samplerOptions = { samples: 200, seed: 4 };

async function openFits(open, options) {
  const workbench = await open();
  await workbench.dropFile('tree.nwk', treeText);
  await workbench.fitModels(options);
  return workbench;
}

test('pairs of parameters are ordered by the magnitude of their rank correlation', () => {
  const draws = { a: [1, 2, 3, 4], b: [1, 3, 2, 400], c: [9, 5, 0.2, 0.1], derived: [1, 2, 3, 4] };
  const pairs = listParameterPairs({ priors: { a: {}, b: {}, c: {} }, draws });
  expect(pairs).toHaveLength(3);
  expect(pairs[0]).toEqual({ names: ['a', 'c'], correlation: expect.closeTo(-1, 12) });
  expect(pairs).toContainEqual({ names: ['a', 'b'], correlation: expect.closeTo(0.8, 12) });
});

describeInChromium('posteriors', (open) => {
  test('the tables, bands, log, predictive test and Bayes factors are those of the library', async () => {
    const workbench = await openFits(open, {
      models: ['yule', 'birth-death'],
      totalSpecies: 50,
      fields: { 'Stem age': 30 },
    });
    const shared = { sampling: { scheme: 'uniform', totalSpecies: 50 }, stemAge: 30, ...samplerOptions };
    const priors = { mu: { distribution: 'exponential', rate: 3 } };
    const expected = api.samplePosterior(trees, { model: 'birth-death', priors, ...shared });
    await workbench.selectModel(getModelTitle('birth-death'));
    await workbench.expandSection('Priors and sampler options');
    await workbench.getField('Prior of mu').selectOption('exponential');
    await workbench.samplePosterior({ ...samplerFields, 'rate for mu': 3 });

    const estimates = await workbench.downloadCsv('Posterior estimates');
    expect(estimates.map((row) => [row.Median, row['Lower 95%'], row['Upper 95%']].map(Number))).toEqual(
      Object.values(expected.parameters).map(({ median, interval }) => [median, ...interval]),
    );
    expect((await workbench.readTable('Priors')).map((row) => row.Prior)).toEqual([
      expect.stringMatching(/^lognormal/),
      'exponential (rate = 3)',
    ]);
    expect(await workbench.downloadText('Tracer log: Posterior draws')).toBe(formatTraceLog(expected));
    for (const title of ['Posterior of lambda', 'mu against lambda']) await workbench.waitForFigure(title);
    const bandRows = await workbench.downloadCsv('Posterior rates through time');
    expect(
      bandRows.filter(({ Series }) => Series === 'Extinction, 95%, upper').map((row) => +row['Rate per lineage']),
    ).toEqual(api.ratesThroughTime(expected, { points: 201 }).bands.extinction.upper);

    const replicateOptions = { replicates: 40, seed: 2 };
    await workbench.runReplicates('Posterior predictive test', 'Run the predictive test', replicateOptions);
    expect((await workbench.downloadCsv('Predictive tests')).map(({ P }) => Number(P))).toEqual(
      Object.values(api.testAdequacy(trees, expected, replicateOptions).statistics).map(({ pValue }) => pValue),
    );

    expect(await workbench.getCard('Bayes factors').count()).toBe(0);
    await workbench.selectModel(getModelTitle('yule'));
    await workbench.samplePosterior(samplerFields);
    const { rows } = compareMarginalLikelihoods([expected, api.samplePosterior(trees, { model: 'yule', ...shared })]);
    expect((await workbench.downloadCsv('Bayes factors')).map((row) => [row.Model, +row['Log Bayes factor']])).toEqual(
      rows.map(({ model, logBayesFactor }) => [getModelTitle(model), logBayesFactor]),
    );

    await workbench.goTo('Export');
    expect(await workbench.readCard('Methods')).toContain(
      'mu ~ exponential (rate = 3). For lambda we used the default',
    );
    const report = await workbench.downloadText('Download the report');
    const headings = [...report.matchAll(/<h2>(Posterior[^<]*|Bayes factors)/g)].map((match) => match[1]);
    expect(headings).toEqual(['Posterior', 'Posterior', 'Bayes factors', 'Posterior predictive test']);
  });

  test('new draws remove the predictive test, and a changed fit removes its posterior', async () => {
    const workbench = await openFits(open, { models: ['yule'] });
    const listKinds = async () => {
      const { runs } = JSON.parse(await workbench.saveAnalysis());
      await workbench.goTo('Models');
      return runs.map(({ kind }) => kind).filter((kind) => /posterior|predictive/.test(kind));
    };
    const runTest = () =>
      workbench.runReplicates('Posterior predictive test', 'Run the predictive test', { replicates: 20 });
    await workbench.clickButton('Sample the posterior');
    await runTest();
    await workbench.fitModels({ models: ['yule', 'critical'] });
    expect(await listKinds()).toEqual(['posterior', 'predictiveTest']);
    await workbench.selectModel(getModelTitle('yule'));
    await workbench.samplePosterior(samplerFields);
    expect(await listKinds()).toEqual(['posterior']);
    await runTest();
    await workbench.fitModels({ totalSpecies: 60 });
    expect(await listKinds()).toEqual([]);
  });

  test('a model keeps its settings, and an invalid prior is reported at its field', async () => {
    const workbench = await openFits(open, { models: ['episodic'], fields: { [getSettingLabel('shiftAges')]: 1 } });
    await workbench.expandSection('Priors and sampler options');
    await workbench.getField('Prior of lambda, before age 1').selectOption('exponential');
    const rateField = 'rate for lambda, before age 1';
    await workbench.samplePosterior({ ...samplerFields, [rateField]: -1 });
    expect(await workbench.readFieldError(rateField)).toMatch(/must be/);
    await workbench.samplePosterior({ [rateField]: 2 });
    const priors = { 'lambda[1]': { distribution: 'exponential', rate: 2 } };
    expect(await workbench.downloadText('Tracer log: Posterior draws')).toBe(
      formatTraceLog(api.samplePosterior(trees, { model: 'episodic', shiftAges: [1], priors, ...samplerOptions })),
    );
  });

  test('a sample of trees gives one pooled posterior', async () => {
    const workbench = await open();
    const text = createPosteriorText(10, 15);
    await workbench.dropFile('sample.trees', text);
    await workbench.fitModels({ models: ['yule'] });
    await workbench.samplePosterior(samplerFields);
    expect(await workbench.readCard('Posterior')).toContain('pooled over 9 trees');
    await workbench.waitForFigure('Posterior rates through time');
    const expected = api.samplePosterior(api.readTrees(text, { burnin: 1 }).trees, {
      model: 'yule',
      ...samplerOptions,
    });
    const [{ result }] = listSavedRuns(await workbench.saveAnalysis(), 'treeSamplePosterior');
    expect(result.parameters).toEqual(expected.parameters);
  });
});
