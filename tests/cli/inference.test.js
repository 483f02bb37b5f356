import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compareMarginalLikelihoods, formatTraceLog } from 'cladence/sync';
import { describe, expect, test } from 'vitest';
import { api } from '../support/api.js';
import {
  directory,
  encodeJson,
  expectFailure,
  getColumn,
  getCsv,
  getJson,
  getOutput,
  runCommand,
  saveFile,
} from './command.js';
import { fit, formatNewick, tree } from './fixtures.js';

describe('compare', () => {
  const models = ['yule', 'birth-death', 'protracted', 'weibull'];

  test.each([
    ['0', 0],
    ['auto', 'auto'],
  ])('takes --resolution %s', async (flag, resolution) => {
    const { rows } = api.compareModels(tree, { models, resolution });
    const table = await getCsv(`compare tree.nwk --models ${models} --resolution ${flag}`);
    expect(table.map(({ hypothesis }) => hypothesis)).toEqual(rows.map(({ hypothesis }) => hypothesis));
    for (const column of ['delta', 'unresolvedSupport'])
      expect(getColumn(table, column)).toEqual(rows.map((row) => row[column]));
  });

  test('prints a table of hypotheses, and warns of a setting that no model takes', async () => {
    const { stdout, stderr } = await runCommand(`compare tree.nwk --models ${models} --phases 2`);
    const [{ hypothesis }] = api.compareModels(tree, { models }).hypotheses;
    expect(stdout).toMatch(new RegExp(`^hypothesis +bestModel +delta +weight\\n${hypothesis} .* 0\\.00 `, 'm'));
    expect(stderr).toMatch(/None of the models takes --phases/);
  });
});

describe('profile', () => {
  test('returns the result of the library, with the fit', async () => {
    expect(await getJson('profile tree.nwk --model birth-death')).toEqual(
      encodeJson({ ...api.profile(tree, fit), fit }),
    );
  });

  test('keeps an open end readable in every format', async () => {
    const args = 'profile tree.nwk --model protracted --parameters completion';
    expect((await getJson(args)).intervals.completion[1]).toBe('Infinity');
    expect((await getCsv(args))[0].upper).toBe('Infinity');
    expect(await getOutput(args)).toMatch(/^upper +Infinity$/m);
  });

  test('tabulates curves and a surface', async () => {
    const args = 'profile tree.nwk --fit fit.json --parameters lambda,mu --points 4';
    const { curves, surface } = api.profile(tree, fit, { parameters: ['lambda', 'mu'], points: 4 });
    expect(getColumn(await getCsv(`${args} --table curves`), 'value')).toEqual([
      ...curves.lambda.values,
      ...curves.mu.values,
    ]);
    const cells = (await getCsv(`${args} --table surface`)).map(({ logLikelihood }) => logLikelihood);
    expect(cells).toEqual(surface.logLikelihood.flat().map((value) => String(value ?? '')));
  });

  test('gives fit the interval of each derived quantity', async () => {
    const { intervals } = api.profile(tree, api.fit(tree, { model: 'protracted' }), { parameters: ['meanDuration'] });
    const row = (await getCsv('fit tree.nwk --model protracted --table estimates')).find(
      ({ parameter }) => parameter === 'meanDuration',
    );
    expect([row.lower, row.upper].map(Number)).toEqual(intervals.meanDuration.map((end) => expect.closeTo(end, 4)));
  });
});

describe('ratio-test', () => {
  const seeded = { replicates: 20, seed: 3 };

  test.each([
    ['the nearest nested model', '', { model: 'yule' }],
    ['--null', '--null critical', { model: 'critical' }],
    ['--null-fixed', '--null-fixed mu=0.1', { model: 'birth-death', fixed: { mu: 0.1 } }],
  ])('takes its null from %s, with the same sampling', async (_, flags, nullModel) => {
    const sampling = { scheme: 'uniform', fraction: 0.8 };
    const nullFit = api.fit(tree, { ...nullModel, sampling });
    const alternativeFit = api.fit(tree, { model: 'birth-death', sampling });
    const expected = { ...api.testLikelihoodRatio(tree, nullFit, alternativeFit, seeded), nullFit, alternativeFit };
    const args = `ratio-test tree.nwk --model birth-death --sampling uniform:0.8 --replicates 20 --seed 3 ${flags}`;
    expect(await getJson(args)).toEqual(encodeJson(expected));
  });

  test('shows a P-value at its floor as an upper bound', async () => {
    const [turnover] = api.simulate({
      model: 'birth-death',
      parameters: { lambda: 1, mu: 0.95 },
      tips: 200,
      seed: 1,
    }).trees;
    const args = 'ratio-test --model birth-death --null yule --replicates 19 --seed 1';
    expect(await getOutput(args, formatNewick(turnover))).toMatch(/^pValue +<=0.05$/m);
    expect((await getCsv(args, formatNewick(turnover)))[0]).toMatchObject({
      pValue: '0.05',
      pValueIsUpperBound: 'true',
    });
  });
});

test('too few replicates give no interval and no verdict', async () => {
  const { stdout, stderr } = await runCommand('bootstrap tree.nwk --fit fit.json --replicates 2 --seed 1');
  expect(stdout).toMatch(/^parameter +estimate +standardError /);
  expect(stderr).toMatch(/warning: .*replicates/);
  const getGammaVerdict = async (count) =>
    (await getCsv(`adequacy tree.nwk --fit fit.json --seed 1 --replicates ${count}`)).find(
      ({ statistic }) => statistic === 'gamma',
    ).rejected;
  expect([await getGammaVerdict(30), await getGammaVerdict(100)]).toEqual(['', 'false']);
});

describe('curves', () => {
  test('gives rates with profile bands where it has the tree', async () => {
    const expected = api.ratesThroughTime(fit, { points: 5, data: tree });
    const rows = await getCsv('curves tree.nwk --model birth-death --points 5');
    expect(getColumn(rows, 'age')).toEqual(expected.ages);
    expect(getColumn(rows, 'extinction.upper')).toEqual(expected.bands.extinction.upper);
    expect(await getJson('curves --fit fit.json --ages 2,1')).toEqual(
      encodeJson({ rates: api.ratesThroughTime(fit, { ages: [2, 1] }) }),
    );
  });

  test("gives the pulled speciation rate with no model, and a fit's beside it", async () => {
    const { rates, ages } = api.estimatePulledSpeciation(tree);
    expect(getColumn(await getCsv('curves tree.nwk'), 'pulledSpeciation')).toEqual(rates);
    const rows = await getCsv('curves tree.nwk --fit fit.json --table pulled');
    expect(getColumn(rows, 'fitted')).toEqual(api.computePulledSpeciation(fit, { ages }).rates);
  });

  test('gives the hazard of a waiting time, and the density of a duration', async () => {
    const { hazard } = api.waitingTime(api.fit(tree, { model: 'weibull' }), { times: [0.5, 2] });
    expect(getColumn(await getCsv('curves tree.nwk --model weibull --times 0.5,2'), 'hazard')).toEqual(hazard);
    const rows = await getCsv('curves tree.nwk --model protracted --fixed completion=2 --table duration --points 201');
    const step = Number(rows[1].time);
    expect(getColumn(rows, 'density').reduce((sum, density) => sum + density * step, 0)).toBeCloseTo(0.99, 1);
  });

  test('names the tables that the model has', () =>
    expectFailure('curves tree.nwk --model yule --table duration', 2, /no table duration. It has rates, pulled/));
});

describe('posterior', () => {
  const priors = { lambda: { distribution: 'gamma', shape: 2, rate: 2 } };
  const options = { priors, samples: 200, seed: 1 };
  const flags = '--priors lambda=gamma:2:2 --samples 200 --seed 1';
  const yule = api.samplePosterior(tree, { model: 'yule', ...options });

  test('returns the result of the library, and writes a log for Tracer', async () => {
    expect(await getJson(`posterior tree.nwk --model yule ${flags} --log trace.log`)).toEqual(encodeJson(yule));
    expect(readFileSync(join(directory, 'trace.log'), 'utf8')).toBe(formatTraceLog(yule));
    expect(await getOutput(`posterior tree.nwk --model yule ${flags}`)).toMatch(/\bgamma:2:2$/m);
  });

  test('gives each model its own priors, and ranks them by Bayes factors', async () => {
    const mu = { distribution: 'uniform', lower: 0, upper: 2 };
    const birthDeath = api.samplePosterior(tree, { model: 'birth-death', ...options, priors: { ...priors, mu } });
    const { rows } = compareMarginalLikelihoods([yule, birthDeath]);
    const table = await getCsv(
      `posterior tree.nwk --models yule,birth-death ${flags} --priors mu=uniform:0:2 --table models`,
    );
    expect(table.map(({ model }) => model)).toEqual(rows.map(({ model }) => model));
    expect(getColumn(table, 'logBayesFactor')).toEqual(rows.map(({ logBayesFactor }) => logBayesFactor));
  });

  test('is taken by adequacy and curves', async () => {
    saveFile('posterior.json', await getOutput(`posterior tree.nwk --model yule ${flags} --json`));
    expect(await getJson('adequacy tree.nwk --fit posterior.json --replicates 20 --seed 1')).toEqual(
      encodeJson(api.testAdequacy(tree, yule, { replicates: 20, seed: 1 })),
    );
    expect((await getJson('curves --fit posterior.json --points 3')).rates).toEqual(
      encodeJson(api.ratesThroughTime(yule, { points: 3 })),
    );
    await expectFailure('adequacy tree.nwk --fit posterior.json --rescale 10', 2, /posterior.*(data|trees)/);
    await expectFailure('curves tree.nwk --fit posterior.json --rescale 10', 2, /not made on these data/);
  });

  test.each([
    ['--model yule --priors lambda=gamma:2', /"gamma:2" is not one of exponential:RATE, gamma:SHAPE:RATE/],
    ['--model yule --priors lambda=gamma:2:0', /--priors \(lambda.rate\) must be/],
    ['--models yule,critical --priors mu=exponential:1', /"mu" is not a parameter of any/],
  ])('refuses %s', (args, cause) => expectFailure(`posterior tree.nwk ${args}`, 2, cause));
});
