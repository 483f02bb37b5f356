import * as cladence from 'cladence';
import { afterAll, describe, expect, test } from 'vitest';
import { api, matchError, parseTree } from '../support/api.js';
import { computeAges, drawCalibrations, listInternalNodes, simulateMolecularTree } from '../support/dating.js';
import { createRandom } from '../support/shapes.js';
import { hasShared, readSharedData } from '../support/shared.js';
import { createCaterpillarText } from '../support/trees.js';

// G is √(1·4) = 2 at AB, √(3·12) = 6 at ABC and √(2·8) = 4 at DE, so their relative ages are 1/2, 3/4 and 1/2.
const smallText = '((((A:1,B:4)AB:1,C:12)ABC:2,(D:2,E:8)DE:4)root);';
const small = parseTree(smallText);
const getWarningCodes = ({ warnings }) => warnings.map(({ code }) => code);
const computeMean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

function expectAges({ tree, ages }, expected) {
  for (const [label, age] of Object.entries(expected)) expect(ages[tree.labels.indexOf(label)]).toBeCloseTo(age, 10);
}

function datePublishedTree(name) {
  const [tree] = api.readTrees(readSharedData(`corrtest/${name}.nwk`)).trees;
  return api.dateTree(tree, { outgroup: readSharedData(`corrtest/${name}.outgroup.txt`).toString(), seed: 1 });
}

describe('relative ages', () => {
  test('a node’s age is its parent’s times G / (G + its length)', () => {
    const dating = api.dateTree(small);
    expectAges(dating, { root: 1, ABC: 3 / 4, AB: 1 / 2, DE: 1 / 2, A: 0 });
    expect(dating.tree.labels).toEqual(['root', 'ABC', 'AB', 'A', 'B', 'C', 'DE', 'D', 'E']);
    expect([...dating.rates]).toEqual(
      [NaN, 8, 4, 2, 8, 16, 8, 4, 16].map((rate) => (rate ? expect.closeTo(rate, 9) : rate)),
    );
    expect(dating.intervals[0]).toEqual([1, 1]);
    expect(dating.intervals[3]).toEqual([0, 0]);
    expect(dating.warnings).toEqual([]);
  });

  test('an outgroup roots the tree and is dropped', () => {
    const tree = parseTree('(A:1,B:4,(C:12,((X:1,Y:1):5,(D:2,E:8):4):2):1);');
    const { tree: dated, ages } = api.dateTree(tree, { outgroup: ['X', 'Y'] });
    expect(dated.tipLabels.toSorted()).toEqual([...'ABCDE']);
    expect([...ages].filter(Boolean).sort()).toEqual([0.5, 0.5, 0.75, 1].map((age) => expect.closeTo(age, 10)));
  });

  test('a polytomy stays one, with the geometric mean of all its children', () => {
    const dating = api.dateTree(parseTree('((A:1,B:2,C:4)ABC:6,D:1);'));
    expect(dating.tree.parents.length).toBe(6);
    expectAges(dating, { ABC: 1 / 4 });
  });

  test('a strict clock keeps its ages, with intervals of no width', () => {
    const { ages, intervals } = api.dateTree(parseTree(createCaterpillarText(30)));
    for (let node = 0; node < 29; node++) {
      for (const value of [ages[node], ...intervals[node]]) expect(value).toBeCloseTo((29 - node) / 29, 5);
    }
  });

  test.each([0, 1e-6])('a length of %d is half a substitution', (zero) => {
    const tree = parseTree(`(((A:${zero},B:${zero})AB:0.02,C:0.03)ABC:${zero},D:0.04);`);
    const dating = api.dateTree(tree);
    expect(dating.ages).toEqual(api.dateTree(parseTree('(((A:0.01,B:0.01):0.02,C:0.03):0.01,D:0.04);')).ages);
    expect(dating.warnings).toEqual([{ code: 'zero-lengths', message: expect.stringContaining('3 of 6') }]);
    expect(api.dateTree(tree, { sites: 500 }).ages).toEqual(
      api.dateTree(parseTree('(((A:0.001,B:0.001):0.02,C:0.03):0.001,D:0.04);')).ages,
    );
  });

  test('consecutive zeros share the half substitution, so a resolved polytomy keeps its age', () => {
    const text = createCaterpillarText(40)
      .replace(/(t\d+):\d+/g, '$1:1')
      .replaceAll('):1', '):0');
    const { ages } = api.dateTree(parseTree(`(${text.replace(':0;', ':1')},X:2);`), { sites: 100 });
    for (const age of ages.slice(1, 40)) expect(age).toBeCloseTo(0.5, 2);
  });

  test('a time tree with fossil tips gets a warning', () => {
    const tree = parseTree(createCaterpillarText(12).replace('t5:5', 't5:2'));
    expect(getWarningCodes(api.dateTree(tree))).toEqual(['already-dated']);
  });

  test.skipIf(!hasShared)('the median age of the mammals is that of R3F', () => {
    const ages = datePublishedTree('dosreis-mammals').ages.filter(Boolean).sort();
    expect(ages.length).toBe(270);
    expect((ages[134] + ages[135]) / 2).toBeCloseTo(0.139318, 6);
  });

  test.skipIf(!hasShared).each(['ruhfel-plants-aa', 'claramunt-birds-dnac12'])('no branch of %s collapses', (name) => {
    expect(Math.min(...datePublishedTree(name).tree.lengths.slice(1))).toBeGreaterThan(1e-7);
  });
});

describe('calibrations', () => {
  const [root, ab, abc, de] = [
    ['A', 'E'],
    ['A', 'B'],
    ['A', 'C'],
    ['D', 'E'],
  ];
  const calibrate = (...calibrations) => api.dateTree(small, { calibrations, seed: 1 });

  test('the scale is the middle of the range that satisfies all', () => {
    const dating = calibrate({ tips: ab, min: 40 }, { tips: root, min: 10, max: 120 });
    expectAges(dating, { root: 100, ABC: 75, AB: 50, DE: 50 });
    expect(dating.calibratedNodes).toEqual([2, 0]);
    expect(dating.rates[1]).toBeCloseTo(0.08, 12);
    expect(dating.warnings).toEqual([]);
  });

  test('bounds on one side give open intervals', () => {
    const minimum = calibrate({ tips: ab, min: 40 }, { tips: de, min: 10, max: null });
    expectAges(minimum, { root: 80, AB: 40 });
    expect(minimum.intervals[2]).toEqual([40, Infinity]);
    expect(minimum.intervals[3]).toEqual([0, 0]);
    expect(minimum.tree.annotations.join()).not.toContain('CI');
    const maximum = calibrate({ tips: ab, max: 40 });
    expectAges(maximum, { root: 80, AB: 40 });
    expect(maximum.intervals[2]).toEqual([0, 40]);
    for (const dating of [minimum, maximum]) expect(getWarningCodes(dating)).toEqual(['one-sided-calibrations']);
  });

  test('where no scale fits, log ages are interpolated and both calibrations are named', () => {
    const dating = calibrate({ tips: root, min: 100, max: 100, name: 'Origin' }, { tips: ab, min: 81 });
    expectAges(dating, { root: 100, ABC: 100 * 0.81 ** (Math.log(3 / 4) / Math.log(1 / 2)), AB: 81, DE: 50 });
    expect(dating.warnings).toEqual([
      { code: 'calibration-conflict', message: expect.stringMatching(/"A" \+ "B".*162.*"Origin".*100/) },
    ]);
  });

  test.each([
    [
      [
        { tips: abc, max: 30, name: 'Island' },
        { tips: ab, min: 31 },
      ],
      /\[1\] conflicts with .*\[0\].*"B" is 31.*ancestor, "Island", is 30/,
    ],
    [
      [
        { tips: abc, max: 30 },
        { tips: ab, min: 30 },
      ],
      'ancestor',
    ],
    [
      [
        { tips: abc, min: 31 },
        { tips: ['B', 'C'], max: 30 },
      ],
      'the same node',
    ],
    [[{ tips: ab, min: 2, max: 1 }], '`min` of 2, above its `max` of 1'],
    [[{ tips: ab }], 'must have a `max`'],
    [[{ tips: ab, min: -1 }], 'min'],
    [[{ tips: ['A'], min: 1 }], 'two or more tips'],
    [[{ tips: ['A', 'A'], min: 1 }], 'two or more tips'],
  ])('are refused in case %#', (calibrations, message) => {
    expect(() => calibrate(...calibrations)).toThrow(matchError('invalid-option', message));
  });
});

test.each([
  ['(A:1,B:2,C:3);', {}, 'unrooted', '`outgroup`'],
  ['((A,B),C);', {}, 'missing-lengths', ''],
  ['((A:1,B:-1):1,C:1);', {}, 'negative-length', ''],
  ['((A:0,B:0):0,C:0);', {}, 'unsuitable-tree', 'every length'],
  ['(A:1,B:2);', { outgroup: ['A'] }, 'too-few-tips', 'outgroup is dropped'],
  [smallText, { calibrations: [{ tips: ['A', 'Z'], min: 1 }] }, 'unknown-tip', 'Z'],
  [
    smallText,
    { outgroup: ['D', 'E'], calibrations: [{ tips: ['A', 'E'], min: 1 }] },
    'invalid-option',
    'in the outgroup',
  ],
  [smallText, { replicates: 38 }, 'invalid-option', 'at least 39'],
  [smallText, { samples: 1e6 }, 'invalid-option', 'samples'],
])('refuses case %#', (text, options, code, message) => {
  expect(() => api.dateTree(parseTree(text), options)).toThrow(matchError(code, message));
});

describe('uncertainty', () => {
  const clocks = [
    { model: 'independent', sd: 0.3 },
    { model: 'independent', sd: 0.3, sites: 500 },
    { model: 'autocorrelated', nu: 0.5 },
    { model: 'autocorrelated', nu: 0.5, sites: 500 },
  ];
  const { tree } = simulateMolecularTree(api, { tips: 60, clock: clocks[1], seed: 1 });

  afterAll(cladence.shutdown);

  test.each(clocks)('intervals of ages hold the truth under %j', (clock) => {
    const random = createRandom(1);
    const outcomes = Array.from({ length: 80 }, (_, seed) => {
      const { tree, trueAges } = simulateMolecularTree(api, { tips: 40, clock, seed });
      const calibrations = drawCalibrations(tree, trueAges, seed % 4, random);
      const sites = seed % 3 > 0 ? clock.sites : undefined;
      const { intervals } = api.dateTree(tree, { calibrations, sites, replicates: 119, seed });
      return listInternalNodes(tree)
        .slice(1)
        .map((node) => Number(intervals[node][0] <= trueAges[node] && trueAges[node] <= intervals[node][1]));
    });
    expect(computeMean(outcomes.flat())).toBeGreaterThan(0.9);
    expect(computeMean(outcomes.flat())).toBeLessThan(0.99);
  });

  test.each(clocks)('CorrTest estimates ν, and its interval holds the truth, under %j', (clock) => {
    const expected = clock.nu ?? 0;
    const estimates = Array.from({ length: 100 }, (_, seed) => {
      return api.corrTest(simulateMolecularTree(api, { tips: 200, clock, seed }).tree).rateVariation;
    });
    expect(Math.abs(computeMean(estimates.map(({ nu }) => nu)) - expected)).toBeLessThan(0.08);
    const covering = estimates.filter(({ interval: [lower, upper] }) => lower <= expected && expected <= upper);
    expect(covering.length).toBeGreaterThanOrEqual(90);
    expect(computeMean(estimates.map(({ interval: [lower, upper] }) => upper - lower))).toBeLessThan(1);
  });

  test('fewer sites give wider intervals', () => {
    const clean = simulateMolecularTree(api, { tips: 60, shape: 'sparse', clock: clocks[0], seed: 1 }).tree;
    const [few, many] = [100, 1e6].map((sites) => api.dateTree(clean, { sites, seed: 1 }));
    const computeWidth = ({ intervals }) => computeMean(intervals.map(([lower, upper]) => upper - lower));
    expect(computeWidth(few)).toBeGreaterThan(computeWidth(many));
  });

  test('intervals are order statistics of the sample trees', () => {
    const { ages, intervals, sampleTrees } = api.dateTree(tree, { replicates: 99, samples: 99, level: 0.9, seed: 2 });
    const sampleAges = sampleTrees.map(computeAges);
    for (const node of listInternalNodes(tree)) {
      const sorted = Float64Array.from(sampleAges, (sample) => sample[node]).sort();
      expect(intervals[node][0]).toBeCloseTo(Math.min(sorted[4], ages[node]), 12);
      expect(intervals[node][1]).toBeCloseTo(Math.max(sorted[94], ages[node]), 12);
    }
    expect(() => api.fit(sampleTrees, { model: 'yule' })).toThrow(matchError('same-taxa'));
  });

  test('NEXUS keeps each age and interval', () => {
    const { tree: dated, ages, intervals, rates } = api.dateTree(tree);
    const { annotations } = parseTree(api.writeTrees(dated, { format: 'nexus' }));
    const node = listInternalNodes(dated)[1];
    const fields = /^\[&height=(.+),height_95%_CI=\{(.+),(.+)\},rate=(.+)\]$/.exec(annotations[node]);
    expect(fields.slice(1).map(Number)).toEqual([ages[node], ...intervals[node], rates[node]]);
  });

  test('one seed gives the same bits on any number of workers', async () => {
    const expected = api.dateTree(tree, { samples: 5 });
    for (const workers of [1, 3]) {
      cladence.configure({ workers });
      expect(await cladence.dateTree(tree, { samples: 5, seed: expected.seed })).toEqual(expected);
    }
  });
});
