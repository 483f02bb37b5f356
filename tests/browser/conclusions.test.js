import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeComparison, hypothesisTexts } from '../../demo/analysis/hypotheses.ts';
import { tallyModels } from '../../demo/analysis/tally.ts';
import { createDensityChart } from '../../demo/charts/densities.ts';
import { findExplanation } from '../../demo/help/explanations.ts';
import { projectRoot } from '../../js/scripts/shell.js';
import { api } from '../support/api.js';

function describeDeltas(deltas, rows = []) {
  const hypotheses = Object.entries(deltas).map(([hypothesis, delta]) => ({ hypothesis, delta }));
  return describeComparison({ criterion: 'aicc', resolution: 0.5, rows, hypotheses });
}

test.each(Object.entries(hypothesisTexts))(
  'a decisive lead of %s is stated with its caveat',
  (hypothesis, { phrase, caveat }) => {
    const conclusions = describeDeltas({ [hypothesis]: 0, [hypothesis === 'constant' ? 'time' : 'constant']: 9 });
    expect(conclusions.supported).toContain(`The data favour ${phrase}, by 9.0 AICc units`);
    expect(conclusions.indistinguishable).toBe('');
    expect(conclusions.caveats[0]).toBe(caveat);
  },
);

test('a small lead over constant rates supports nothing', () => {
  const { supported, caveats } = describeDeltas({ protracted: 0, constant: 3.9, time: 8 });
  expect(supported).toMatch(/^Nothing fitted here is clearly better than constant rates/);
  expect(caveats[0]).toBe(`That the data show ${hypothesisTexts.protracted.phrase}.`);
});

test('close hypotheses are not told apart, even when constant rates are rejected', () => {
  const { supported, indistinguishable } = describeDeltas({ time: 0, diversity: 1, constant: 12 });
  expect(supported).toMatch(/Constant rates are rejected, by 12\.0.*no clear lead/);
  expect(indistinguishable).toContain(`${hypothesisTexts.time.phrase}; ${hypothesisTexts.diversity.phrase}`);
});

test('one hypothesis alone is not called supported, and discounted support is mentioned', () => {
  expect(describeDeltas({ age: 0 }).supported).toContain('says nothing for or against it');
  expect(describeDeltas({ constant: 0, age: 5 }, [{ delta: 5, unresolvedSupport: 10 }]).caveats.at(-1)).toContain(
    'shorter than 0.500',
  );
});

test('tallies use the weights of the trees', () => {
  const { trees } = api.simulate({
    model: 'birth-death',
    parameters: { lambda: 1, mu: 0.5 },
    tips: 30,
    count: 2,
    seed: 1,
  });
  const { rows } = api.forEachTree(trees, 'compareModels', { models: ['yule', 'critical'] });
  const [first, second] = rows.map(({ result }) => result.rows.find(({ model }) => model === 'yule'));
  const tally = tallyModels(rows, [{ weight: 0.1 }, { weight: 0.9 }]).find(({ example }) => example.model === 'yule');
  expect(tally.meanWeight).toBeCloseTo(0.1 * first.weight + 0.9 * second.weight, 12);
  expect(tally.medianDelta).toBe(second.delta);
});

test('the true density follows the histogram of a large tree’s internal branches', async () => {
  const fit = { model: 'weibull', parameters: { shape: 1.5, scale: 1 } };
  const {
    layers: [bars, curve],
  } = await createDensityChart(api.simulate({ ...fit, tips: 50_000, seed: 1 }).trees, [{ name: '', fit }], true);
  expect(curve.y).toHaveLength(5 * bars.counts.length);
  // The first 20 bins hold over 500 branches each, and the first is skipped because the density is steep in it.
  for (let bin = 1; bin < 20; bin++)
    expect(Math.abs((curve.y[5 * bin + 1] + curve.y[5 * bin + 2]) / 2 / bars.counts[bin] - 1)).toBeLessThan(0.12);
});

function findInSources(directory, pattern) {
  const paths = readdirSync(join(projectRoot, directory), { recursive: true }).filter((path) =>
    /\.(tsx?|cpp)$/.test(path),
  );
  return paths.flatMap((path) =>
    [...readFileSync(join(projectRoot, directory, path), 'utf8').matchAll(pattern)].map((match) => match[1]),
  );
}

test('every term that the page links to is explained', () => {
  const names = findInSources('demo', /(?:<Term name=|\bterm[=:] ?)["']([\w-]+)/g);
  expect(names.length).toBeGreaterThan(20);
  expect(names.filter((name) => !findExplanation(name))).toEqual([]);
});

test('every warning code of the library is explained', () => {
  const codes = [
    ...findInSources('cpp', /(?:[wW]arnings\w*\.push_back\(\s*|Warning)\{\s*"([a-z-]+)"/g),
    ...findInSources('js/functions', /warnings\.push\(\{\s*code: '([a-z-]+)'/g),
  ];
  expect(codes.length).toBeGreaterThan(20);
  expect(codes.filter((code) => !findExplanation(code))).toEqual([]);
});
