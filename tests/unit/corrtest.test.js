import * as cladence from 'cladence';
import { afterAll, describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { createRandom, formatNewick, randomShape } from '../support/shapes.js';
import { createCaterpillarText } from '../support/trees.js';

const createRandomTree = (tips, seed, options) =>
  parseTree(formatNewick(randomShape(tips, createRandom(seed), options)));
const getWarningCodes = ({ warnings }) => warnings.map(({ code }) => code);
const getRate = (tree, { rates }, label) => rates[tree.labels.indexOf(label)];

// The depths are AB 1 + √(1·4) = 3, ABC 2 + √(3·12) = 8, ABCD 5 + √(8·2) = 9 and ABCDE 1 + √(9·1) = 4.
const clade = '((((A:1,B:4)AB:1,C:12)ABC:2,D:2)ABCD:5,E:1)ABCDE:1';
const small = `(${clade},F:16);`;
const smallRates = { F: 2, ABCDE: 1 / 2, ABCD: 3 / 2, E: 1 / 6, ABC: 3, D: 3 / 4, AB: 3 / 2, C: 6, A: 3 / 4, B: 3 };

function expectSmallRates(tree, result) {
  for (const [label, rate] of Object.entries(smallRates)) expect(getRate(tree, result, label)).toBeCloseTo(rate, 12);
}

describe('rates and features', () => {
  test('a child’s rate is its parent’s times the root of its depth over its sister’s', () => {
    const tree = parseTree(small);
    const result = api.corrTest(tree);
    expectSmallRates(tree, result);
    expect(result.rates[0]).toBe(1);
    expect(result.tipCount).toBe(6);
  });

  test('tied rates share their mean rank', () => {
    // Parents 1/2, 3/2, 3 and 3/2, each twice, against their children; ranks are doubled and centred.
    const parents = [-6, -6, 0, 0, 6, 6, 0, 0];
    const children = [0, -7, 4, -4, 0, 7, -4, 4];
    const dot = (a, b) => a.reduce((sum, value, index) => sum + value * b[index], 0);
    expect(api.corrTest(parseTree(small)).features.ancestorDescendant).toBeCloseTo(
      dot(parents, children) / Math.sqrt(dot(parents, parents) * dot(children, children)),
      12,
    );
  });

  test('rates stay on the branches of the given tree when the outgroup turns them round', () => {
    const tree = parseTree('((A:1,B:4)AB:0.25,(C:12,(D:2,(E:1,(F:16,(X:1,Y:2)XY:3)ABCDE:1)ABCD:5)ABC:2)half:0.75);');
    const result = api.corrTest(tree, { outgroup: ['X', 'Y'] });
    expectSmallRates(tree, result);
    expect(getRate(tree, result, 'half')).toBe(getRate(tree, result, 'AB'));
    for (const label of ['X', 'Y', 'XY']) expect(getRate(tree, result, label)).toBeNaN();
  });

  test('takes the text of a MEGA groups file', () => {
    const tree = parseTree(`(${clade},F:16,(Ixodes_ricinus:1,Y:2):3);`);
    const { features } = api.corrTest(tree, { outgroup: 'Ixodes ricinus=outgroup\r\nY=outgroup\r\nA=ingroup\r\n' });
    expect(features).toEqual(api.corrTest(parseTree(small)).features);
  });

  test('the band follows the published thresholds', () => {
    const bands = new Set();
    for (let seed = 0; seed < 300; seed++) {
      const { score, logit, pValueBelow } = api.corrTest(createRandomTree(20, seed));
      expect(score).toBeCloseTo(1 / (1 + Math.exp(-logit)), 12);
      expect(pValueBelow).toBe([1, 0.05, 0.01, 0.001][[0.5, 0.83, 0.92].filter((cut) => score >= cut).length]);
      bands.add(pValueBelow);
    }
    expect(bands.size).toBe(4);
  });

  test('resampled sisters repeat by seed, and lie near the symmetric value', () => {
    const tree = createRandomTree(200, 1);
    const resampled = api.corrTest(tree, { sisters: 'resampled' });
    expect(api.corrTest(tree, { sisters: 'resampled', seed: resampled.seed })).toEqual(resampled);
    const { sisters } = api.corrTest(tree).features;
    expect(resampled.features.sisters).not.toBe(sisters);
    expect(Math.abs(resampled.features.sisters - sisters)).toBeLessThan(0.01);
  });

  test.each([
    [59, ['outside-training']],
    [60, []],
    [400, []],
    [401, ['outside-training']],
  ])('%i tips give the warnings %j', (tips, codes) => {
    expect(getWarningCodes(api.corrTest(createRandomTree(tips, 1)))).toEqual(codes);
  });
});

describe('polytomies and zero lengths', () => {
  test('as written, a polytomy is a caterpillar of zero lengths', () => {
    const options = { sisters: 'as-written' };
    const result = api.corrTest(parseTree(`((G:3,H:5,I:2,${clade}):2,F:16);`), options);
    expect(result.features).toEqual(
      api.corrTest(parseTree(`((((G:3,H:5):0,I:2):0,${clade}):2,F:16);`), options).features,
    );
    expect(getWarningCodes(result)).toContain('resolved-polytomies');
  });

  test('a lineage without depth leaves out itself, its sister and all below', () => {
    const tree = parseTree(`(${clade},(Z:0,(P:1,Q:2):1)F:16);`);
    const result = api.corrTest(tree);
    expectSmallRates(tree, result);
    for (const label of ['Z', 'P', 'Q']) expect(getRate(tree, result, label)).toBeNaN();
    expect(result.warnings).toContainEqual({ code: 'left-out-lineages', message: expect.stringContaining('4 of 15') });
  });

  test.each([`(Z:0,(${clade},F:16):3);`, `[&R](${clade},Z:0,F:16,Y:0);`])(
    'at the root, %s loses only the tips without depth',
    (text) => {
      expect(api.corrTest(parseTree(text)).features).toEqual(api.corrTest(parseTree(small)).features);
    },
  );
});

describe('clades', () => {
  test('each is scored as if it were the tree', () => {
    const tree = createRandomTree(300, 2, { polytomies: 0.1 });
    const sizes = [...tree.parents.keys()].map((node) => api.extractClade(tree, { node }).tipCount);
    const { clades } = api.corrTest(tree, { minCladeTips: 50 });
    expect(clades.map(({ node }) => node)).toEqual([...sizes.keys()].filter((node) => node > 0 && sizes[node] >= 50));
    expect(clades.length).toBeGreaterThan(3);
    for (const { tips, tipCount, result } of clades) {
      expect(api.corrTest(api.extractClade(tree, { tips }))).toMatchObject({ ...result, tipCount });
    }
  });

  test('one without rate variation has no result', () => {
    const tree = parseTree(
      `(${createCaterpillarText(7).replace(/(:1)?;/, 'dated:1')},${small.replace(';', 'small:2')});`,
    );
    expect(api.corrTest(tree, { minCladeTips: 6 }).clades).toMatchObject([
      { label: 'dated', result: null },
      { label: '', result: null },
      { label: 'small', result: { features: api.corrTest(parseTree(small)).features } },
    ]);
  });
});

describe('errors', () => {
  const unrooted = `(${clade},F:16,(Ixodes:1,Y:2):3);`;

  test.each([
    [unrooted, {}, 'unrooted', 'Pass an `outgroup`'],
    [unrooted, { outgroup: ['Ixodse'] }, 'unknown-tip', '"Ixodes"'],
    [unrooted, { outgroup: ['Ixodes', 'A'] }, 'invalid-option', 'not one side of a branch'],
    [small, { outgroup: ['F'] }, 'too-few-tips', 'outgroup is dropped.* 5'],
    ['(((A:1,B:2):1,(C:3,D:1):2):1,((E:1,F:5):1,(G:2,H:1):1):1);', {}, 'too-few-tips', 'three generations'],
    [small.replace('E:1', 'E:0'), {}, 'too-few-tips', 'Zero lengths'],
    [createCaterpillarText(80), {}, 'unsuitable-tree', 'dated'],
    [createCaterpillarText(80), { outgroup: ['t1'] }, 'unsuitable-tree', 'dated'],
    [small.replace('C:12', 'C'), {}, 'missing-lengths', '"C"'],
    [small.replace('C:12', 'C:-1'), {}, 'negative-length', '"C"'],
    [small, { sisters: 'random' }, 'invalid-option', 'sisters'],
    [small, { outgroups: ['F'] }, 'invalid-option', 'outgroups'],
  ])('case %#', (text, options, code, message) => {
    expect(() => api.corrTest(parseTree(text), options)).toThrow(matchError(code, message));
  });
});

describe('a time tree with fossil tips', () => {
  /** Shortens a share of the terminal branches of a dated tree, and writes each length with `format`. */
  function createFossilTree(
    seed,
    { tips = 80, fossilShare = 0.3, format = String, shorten = (length, random) => length * random() },
  ) {
    const random = createRandom(seed);
    const { trees } = api.simulate({ model: 'yule', parameters: { lambda: 1 }, tips, seed });
    const text = api.writeTrees(api.rescale(trees[0], { height: 30 }));
    return parseTree(
      text.replace(/(t\d+)?:([^,();]+)/g, (_, label = '', length) => {
        const isFossil = label && random() < fossilShare;
        return `${label}:${format(isFossil ? shorten(Number(length), random) : Number(length))}`;
      }),
    );
  }

  test.each([
    ['exact lengths', {}],
    ['one fossil in twenty', { fossilShare: 0.05 }],
    ['mostly fossils', { fossilShare: 0.85 }],
    ['15 tips', { tips: 15 }],
    ['six digits', { format: (length) => length.toPrecision(6) }],
    ['two decimals', { format: (length) => length.toFixed(2) }],
    ['sampled ancestors', { shorten: () => 0 }],
    ['a mass extinction', { fossilShare: 0.7, shorten: (length) => (length > 1 ? length - 1 : length) }],
  ])('is refused as dated: %s', (_, options) => {
    for (let seed = 0; seed < 20; seed++) {
      const tree = createFossilTree(seed, options);
      expect(() => api.corrTest(tree)).toThrow(matchError('unsuitable-tree', 'dated'));
      expect(() => api.corrTest(tree, { outgroup: ['t1'] })).toThrow(matchError('unsuitable-tree', 'dated'));
    }
  });

  test.each([
    { model: 'independent', sd: 0, sites: 30 },
    { model: 'independent', sd: 0.05 },
    { model: 'autocorrelated', nu: 0.01 },
    { model: 'autocorrelated', nu: 0.01, sites: 200 },
  ])('is not confused with clock-like substitutions under %j', (clock) => {
    for (let seed = 0; seed < 100; seed++) {
      const { trees } = api.simulate({ model: 'yule', parameters: { lambda: 1 }, tips: 100, seed });
      const [tree] = api.simulateRates(trees[0], { ...clock, seed }).trees;
      expect(api.corrTest(tree).tipCount).toBe(100);
    }
  });
});

describe('the Monte Carlo P-value', () => {
  const createDatedTree = (seed) => api.makeUltrametric(createRandomTree(80, seed), { tolerance: 1 });
  const simulatePValues = (clock, count) =>
    Array.from({ length: count }, (_, seed) => {
      const [tree] = api.simulateRates(createDatedTree(seed), { ...clock, seed }).trees;
      return api.corrTest(tree, { replicates: 19, seed: seed + 1000 }).pValue;
    });
  const countRejections = (pValues) => pValues.filter((pValue) => pValue <= 0.05).length;

  afterAll(cladence.shutdown);

  // At a level of 5%, more than 20 of 200 has a chance of 0.1%.
  test.each([{ sd: 0.3 }, { sd: 0, rate: 0.1, sites: 2000 }])('holds its level under %j', (clock) => {
    expect(countRejections(simulatePValues({ model: 'independent', ...clock }, 200))).toBeLessThanOrEqual(20);
  });

  test('finds autocorrelated rates', () => {
    expect(countRejections(simulatePValues({ model: 'autocorrelated' }, 50))).toBeGreaterThanOrEqual(45);
  });

  test('marks a P-value at its floor as an upper bound', () => {
    const runTest = (model) =>
      api.corrTest(api.simulateRates(createDatedTree(1), { model, seed: 1 }).trees[0], { replicates: 19, seed: 1 });
    expect(runTest('autocorrelated')).toMatchObject({ pValue: 0.05, pValueIsUpperBound: true });
    expect(runTest('independent').pValueIsUpperBound).toBe(false);
  });

  test('tells variation in rate from sampling noise', () => {
    const dated = api.makeUltrametric(createRandomTree(3000, 1), { tolerance: 1 });
    const fitNullModel = (clock) =>
      api.corrTest(api.simulateRates(dated, { model: 'independent', seed: 1, ...clock }).trees[0], { replicates: 1 })
        .simulated;
    expect(fitNullModel({ sd: 0.3 }).sd).toBeCloseTo(0.3, 1);
    const noisy = fitNullModel({ sd: 0, sites: 1000 });
    const meanLength = api.summarize(dated).totalLength / (dated.parents.length - 1);
    expect(noisy.noise).toBeCloseTo(1 / Math.sqrt(1000 * meanLength), 2);
    expect(noisy.sd).toBeLessThan(noisy.noise / 2);
  });

  test('ranks the logit among its replicates, with the same bits in parts and on any number of workers', async () => {
    const tree = createRandomTree(100, 3);
    const options = { replicates: 300, seed: 7 };
    const result = api.corrTest(tree, options);
    const { logits } = result.simulated;
    expect(result.pValue).toBe((1 + logits.filter((logit) => logit >= result.logit).length) / 301);
    expect(api.corrTest(tree, { seed: 7, first: 200, replicates: 100 }).simulated.logits).toEqual(logits.slice(200));
    for (const workers of [1, 2, 4]) {
      cladence.configure({ workers });
      expect(await cladence.corrTest(tree, options)).toEqual(result);
    }
  });
});

test('takes a caterpillar of a million tips, and refuses to score all its clades', () => {
  const [tree] = api.simulateRates(parseTree(createCaterpillarText(1e6)), { model: 'independent', seed: 1 }).trees;
  const { tipCount, rates, score } = api.corrTest(tree, { outgroup: ['t999999'] });
  expect(tipCount).toBe(999_999);
  expect(rates.filter(Number.isNaN).length).toBe(3);
  // The innermost cherry: its rate is the geometric mean of its tips'.
  expect((rates[999_999] * rates[1e6]) / rates[999_998] ** 2).toBeCloseTo(1, 9);
  expect(score).toBeLessThan(0.5);
  expect(() => api.corrTest(tree, { minCladeTips: 50 })).toThrow(matchError('limit', 'minCladeTips'));
});
