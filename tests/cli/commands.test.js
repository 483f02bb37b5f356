import { describe, expect, test } from 'vitest';
import { api } from '../support/api.js';
import { encodeJson, getCsv, getJson, getOutput } from './command.js';
import { fit, formatNewick, molecular, simulatedTrees, tree } from './fixtures.js';

const seeded = { replicates: 50, seed: 3 };

describe('each command returns the result of its function', () => {
  test.each([
    ['summarize tree.nwk', () => api.summarize(tree), 'summary', /^tips +40$/m],
    ['beta tree.nwk --level 0.9', () => api.estimateBeta(tree, { level: 0.9 }), 'beta', /^beta +-?\d/m],
    [
      'fit tree.nwk --model birth-death --sampling uniform:0.8 --stem-age 20 --fixed mu=0.25',
      () =>
        api.fit(tree, {
          model: 'birth-death',
          sampling: { scheme: 'uniform', fraction: 0.8 },
          stemAge: 20,
          fixed: { mu: 0.25 },
        }),
      'fit',
      /^mu +0.25 +- +- +-$/m,
    ],
    [
      'compare tree.nwk --models yule,birth-death --criterion bic',
      () => api.compareModels(tree, { models: ['yule', 'birth-death'], criterion: 'bic' }),
      'fits',
      /^model +hypothesis .* unresolvedSupport +bic +delta +weight .*\n.* 0\.00 +[01]\.\d{3} /,
    ],
    ['corrtest molecular.nwk --replicates 50 --seed 3', () => api.corrTest(molecular, seeded), 'corrtest', /^pValue /m],
    [
      'bootstrap tree.nwk --model birth-death --replicates 50 --seed 3',
      () => api.bootstrap(tree, fit, seeded),
      'estimates',
      /^parameter +estimate +lower +upper.*\nlambda /,
    ],
    [
      'adequacy tree.nwk --fit fit.json --replicates 50 --seed 3',
      () => api.testAdequacy(tree, fit, seeded),
      'statistics',
      /^tipCount +40 /m,
    ],
  ])('%s', async (args, call, firstTable, readable) => {
    expect(await getJson(args)).toEqual(encodeJson(call()));
    expect(await getOutput(args)).toMatch(readable);
    expect(await getCsv(args)).toEqual(await getCsv(`${args} --table ${firstTable}`));
  });

  test('simulate', async () => {
    const args = 'simulate --model birth-death --parameters lambda=1,mu=0.5 --tips 40 --seed 1';
    expect(await getOutput(`${args} --count 30 --format nexus`)).toBe(
      api.writeTrees(simulatedTrees, { format: 'nexus' }),
    );
    expect(await getJson(args)).toEqual({ seed: 1, trees: [formatNewick(tree).trim()] });
    expect([...(await getCsv(args))]).toEqual([{ replicate: '0', newick: formatNewick(tree).trim() }]);
    expect(await getOutput('simulate --fit fit.json --tips 9 --seed 2')).toBe(
      formatNewick(api.simulate({ fit, tips: 9, seed: 2 }).trees),
    );
    const speciation = { model: 'coxian', parameters: { rates: [2, 1], advance: [0.5] } };
    expect(await getOutput('simulate --speciation coxian,rates=2:1,advance=0.5 --tips 9 --seed 2')).toBe(
      formatNewick(api.simulate({ speciation, tips: 9, seed: 2 }).trees),
    );
  });
});

test.each([
  ['summarize tree.nwk --per-tree'],
  ['beta tree.nwk --per-tree'],
  ['fit tree.nwk --model yule --per-tree'],
  ['compare tree.nwk --models yule,weibull --sampling uniform:0.5 --per-tree'],
  ['corrtest molecular.nwk --replicates 5 --min-clade-tips 20 --per-tree'],
  ['bootstrap tree.nwk --model yule --replicates 5'],
  ['adequacy tree.nwk --model yule --replicates 5'],
])('every table in the help of %s has rows', async (args) => {
  const [, names] = /^Tables:\n +(.*)$/m.exec(await getOutput(`${args} --help`));
  for (const name of names.split(', ')) {
    if (args.startsWith('adequacy') && name === 'left-out') continue;
    expect((await getCsv(`${args} --table ${name}`)).length, name).toBeGreaterThan(0);
  }
});

test('a list may have gaps, or a single entry', async () => {
  const args = '--model episodic --shift-ages 1 --mass-extinction-ages 2 --fixed survival=0.5,mu=:0.1';
  const { parameters, parameterCount } = await getJson(`fit tree.nwk ${args}`);
  expect(parameters).toMatchObject({ survival: [0.5], mu: [expect.any(Number), 0.1] });
  expect(parameterCount).toBe(3);
});

test('CSV has every digit', async () => {
  const [row] = await getCsv('fit tree.nwk --model birth-death');
  expect([row.lambda, row['mu.se'], row.logLikelihood].map(Number)).toEqual([
    fit.parameters.lambda,
    fit.standardErrors.mu,
    fit.logLikelihood,
  ]);
});
