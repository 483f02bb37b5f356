import { describe, expect, test } from 'vitest';
import { simulateFastCladeTree } from '../studies/fast-clade.js';
import { api, matchError, parseTree } from '../support/api.js';
import { mean, simulateTree } from '../support/models.js';
import { computeNaiveLogLikelihood } from '../support/naive-lineages.js';
import { hasShared, readSharedData } from '../support/shared.js';

const matchValues = (values, digits) => Array.from(values, (value) => expect.closeTo(value, digits));

describe('estimateBranchRates at given parameters', () => {
  const tree = parseTree('(((A:1,B:1,C:1):1.5,((D:0.5)x:1,E:1.5):1):0.5,F:3);');
  const options = {
    model: 'trait-dependent',
    classes: 2,
    traits: { A: 'a', B: 'b', C: 'a', D: 'b', E: null, F: 'b' },
    parameters: { lambda: [0.4, 0.9], mu: [0.1, 0.5], transition: [0.2, 0.3], sigma: 0.8, shiftRate: 0.3 },
  };
  const rates = api.estimateBranchRates(tree, options);
  const nodes = [...tree.parents.keys()];
  const logLikelihood = computeNaiveLogLikelihood(tree, options);
  const computeExpectation = (getWeight) =>
    Math.exp(computeNaiveLogLikelihood(tree, options, { getWeight }) - logLikelihood);
  const computeMeanAt = (target, getValue) =>
    computeExpectation((node, type) => (node === target ? getValue(type) : 1));

  test('ancestral states and tip rates are ratios of likelihoods', () => {
    expect(rates.states).toEqual(['a', 'b']);
    const expected = nodes.map((node) => computeMeanAt(node, ({ state }) => state));
    expect(rates.stateProbabilities.map(([, second]) => second)).toEqual(matchValues(expected, 6));
    const tips = nodes.filter((node) => tree.isTip(node));
    expect([...rates.tipSpeciation]).toEqual(
      matchValues(
        tips.map((tip) => computeMeanAt(tip, ({ lambda }) => lambda)),
        6,
      ),
    );
    expect([...rates.tipExtinction]).toEqual(
      matchValues(
        tips.map((tip) => computeMeanAt(tip, ({ mu }) => mu)),
        6,
      ),
    );
  });

  test('a shift is a difference of class between the ends of a branch', () => {
    const computeShiftProbability = (child, childClass) =>
      computeExpectation((node, { rateClass }) =>
        node === child
          ? Number(rateClass === childClass)
          : Number(node !== tree.parents[child] || rateClass !== childClass),
      );
    const expected = nodes.map((node) =>
      node === 0 ? 0 : computeShiftProbability(node, 0) + computeShiftProbability(node, 1),
    );
    expect([...rates.shiftProbability]).toEqual(matchValues(expected, 6));
  });

  test("a branch's rate is the mean over its parts", () => {
    const cut = parseTree(
      `(((A:1,B:1,C:1):1.5,((D:0.5)x:1,E:1.5):1):0.5,${'('.repeat(29)}F:0.1${'):0.1'.repeat(29)});`,
    );
    const parts = api.estimateBranchRates(cut, options).speciation.slice(-30);
    expect(rates.speciation.at(-1)).toBeCloseTo(mean([...parts]), 4);
    expect(Math.max(...parts) - Math.min(...parts)).toBeGreaterThan(0.01);
  });

  test('annotations survive NEXUS, whatever the names of the states', () => {
    const traits = { A: 'a],"[b', B: 'z', F: 'z' };
    const result = api.estimateBranchRates(tree, { ...options, traits });
    const text = api.writeTrees(api.annotateBranchRates(tree, result), { format: 'nexus' });
    const [copy] = api.readTrees(text).trees;
    expect(copy.tipLabels).toEqual(tree.tipLabels);
    expect(copy.annotations[3]).toMatch(/^\[&speciation=[\d.]+,.*,shift=0,state="a____b",state\.prob=1,/);
    expect(Number(/speciation=([^,]+)/.exec(copy.annotations[3])[1])).toBeCloseTo(result.speciation[3], 5);
    expect(() => api.annotateBranchRates(parseTree('(A:1,B:1);'), result)).toThrow(
      matchError('invalid-option', '3 nodes'),
    );
  });

  test('a model with equal rates is refused', () => {
    const yule = { model: 'yule', parameters: { lambda: 1 } };
    expect(() => api.estimateBranchRates(tree, yule)).toThrow(matchError('invalid-option', 'lineage-shifts'));
  });
});

describe('fits of lineage-shifts', () => {
  const { tree, shiftNode } = simulateFastCladeTree({ seed: 2 });
  const fit = api.fit(tree, { model: 'lineage-shifts' });

  test('find a fast clade', () => {
    const { shifts } = api.estimateBranchRates(tree, fit);
    expect(shifts).toMatchObject([{ node: shiftNode, direction: 'increase' }]);
    expect(api.extractClade(tree, { tips: shifts[0].tips }).tipCount).toBe(shifts[0].tipCount);
    expect(shifts[0].speciation / shifts[0].parentSpeciation).toBeGreaterThan(2);
  });

  test('do not depend on the unit of time', () => {
    const scaled = api.fit(api.rescale(tree, { factor: 1e6 }), { model: 'lineage-shifts' });
    expect(scaled.logLikelihood + 198 * Math.log(1e6)).toBeCloseTo(fit.logLikelihood, 5);
    expect(scaled.parameters.sigma).toBeCloseTo(fit.parameters.sigma, 3);
  });

  test('are refused for another tree', () => {
    expect(() => api.estimateBranchRates(api.rescale(tree, { factor: 2 }), fit)).toThrow(matchError('invalid-option'));
  });

  test('are never below birth-death, and keep shiftRate at most the pure-birth rate', () => {
    const sampling = { scheme: 'uniform', fraction: 0.5 };
    const source = { model: 'birth-death', parameters: { lambda: 1, mu: 0.4 }, sampling, tips: 60, count: 15, seed: 3 };
    for (const constant of api.simulate(source).trees) {
      const [yule, nested, full] = ['yule', 'birth-death', 'lineage-shifts'].map((model) =>
        api.fit(constant, { model, sampling }),
      );
      expect(full.logLikelihood).toBeGreaterThan(nested.logLikelihood - 1e-7);
      expect(full.parameters.shiftRate).toBeLessThan(yule.parameters.lambda * (1 + 1e-6));
    }
  });

  test('with sampling by clade are ranked against one class alone', () => {
    const { rows } = api.compareModels(tree, { cladeSampling: [{ tips: ['t1', 't5'], fraction: 0.3 }] });
    expect(rows.map(({ model, classes }) => `${model} ${classes}`)).toEqual(['lineage-shifts 8', 'lineage-shifts 1']);
  });

  test.skipIf(!hasShared)('give dolphins the highest rates among whales', () => {
    const whales = parseTree(readSharedData('trees/whales.nwk'));
    const sampling = { scheme: 'uniform', totalSpecies: 89 };
    const { tipSpeciation } = api.estimateBranchRates(whales, api.fit(whales, { model: 'lineage-shifts', sampling }));
    const dolphins = api.extractClade(whales, { tips: ['Orcinus_orca', 'Delphinus_delphis'] }).tipLabels;
    const ranked = [...tipSpeciation.keys()].sort((one, other) => tipSpeciation[other] - tipSpeciation[one]);
    expect(dolphins).toEqual(expect.arrayContaining(ranked.slice(0, 15).map((tip) => whales.tipLabels[tip])));
  });
});

describe('traits', () => {
  test('the default table has four rows, in the order of their nesting', () => {
    const parameters = { lambda: [0.1, 0.4], mu: [0.02, 0.02], transition: [0.03, 0.03] };
    const { trees, traits } = api.simulate({ model: 'trait-dependent', parameters, tips: 80, seed: 2 });
    const { rows } = api.compareModels(trees[0], { traits: traits[0] });
    const values = Object.fromEntries(rows.map((row) => [`${row.model} ${row.classes}`, row.logLikelihood]));
    expect(rows).toHaveLength(4);
    for (const [full, nested] of [
      ['trait-dependent 1', 'trait-independent 1'],
      ['trait-dependent 8', 'trait-dependent 1'],
      ['trait-dependent 8', 'trait-independent 8'],
      ['trait-independent 8', 'trait-independent 1'],
    ]) {
      expect(values[full]).toBeGreaterThan(values[nested] - 1e-6);
    }
  });

  test('no trait model enters a table without traits', () => {
    const { rows, leftOut } = api.compareModels(simulateTree({ model: 'yule', parameters: { lambda: 1 }, tips: 12 }));
    expect(JSON.stringify([rows, leftOut])).not.toContain('trait-');
    expect(rows.map(({ model }) => model)).toContain('lineage-shifts');
  });

  const tree = parseTree("((Aus_bus:1,'Aus cus':1):1,((Dus_eus:1,Dus_fus:1):0.5,constructor:1.5):0.5);");
  const fitWith = (traits) => api.fit(tree, { model: 'trait-independent', equalTransitions: true, traits });
  const clean = { Aus_bus: 'a', 'Aus cus': 'a', Dus_eus: 'b', Dus_fus: null, constructor: 'b' };

  test('spaces match underscores', () => {
    const swapped = fitWith({ 'Aus bus': 'a', Aus_cus: 'a', 'Dus eus': 'b', Dus_fus: null, constructor: 'b' });
    expect(swapped.logLikelihood).toBe(fitWith(clean).logLikelihood);
    expect(swapped.warnings).toEqual(fitWith(clean).warnings);
  });

  test('warnings name unlisted tips, unmatched labels and absent states', () => {
    const { warnings } = fitWith({ Aus_bus: 'a', 'Aus cus': 'a', Dus_eus: 'b', Dus_fuss: 'c', constructor: 'b' });
    const messages = Object.fromEntries(warnings.map(({ code, message }) => [code, message]));
    expect(messages['unknown-states']).toMatch(/^1 tip has no entry.*"Dus_fus"/);
    expect(messages['unmatched-labels']).toMatch(/"Dus_fuss".*nearest.*"Dus_fus"/);
    expect(messages['absent-state']).toMatch('"c"');
  });
});

describe('computeTipRates', () => {
  test('halves the weight at each split, and joins single-child nodes', () => {
    const { dr } = api.computeTipRates(parseTree('((((A:0.5):0.5,B:1):2,C:3):1,D:4):7;'));
    expect([...dr]).toEqual(matchValues([1 / 2.25, 1 / 2.25, 1 / 3.5, 1 / 4], 12));
  });

  test('refuses a tree that is not dated', () => {
    expect(() => api.computeTipRates(parseTree('((A:1,B:2):1,C:5);'))).toThrow(matchError('not-ultrametric'));
  });
});

test.each([
  [12, 6],
  [25, 34],
])('free transition rates fit no worse than equal ones (%i tips, seed %i)', (tips, seed) => {
  const parameters = { lambda: [0.1, 0.25], mu: [0.04, 0.04], transition: [0.03, 0.03] };
  const { trees, traits } = api.simulate({ model: 'trait-dependent', parameters, tips, seed });
  const [equal, free] = [true, false].map(
    (equalTransitions) =>
      api.fit(trees, { model: 'trait-dependent', traits: traits[0], equalTransitions }).logLikelihood,
  );
  expect(free).toBeGreaterThan(equal - 1e-6);
});

test('a state whose rates have no finite estimate ends on its bound, in any unit of time', () => {
  const [first, second] = [1, 1e12].map((unit) => {
    const tree = parseTree(`(A:${unit},(B:0,(C:0,D:0):0):${unit});`);
    const fit = api.fit(tree, { model: 'trait-dependent', traits: { A: 'a', B: 'b', C: 'b', D: 'b' } });
    expect(fit.warnings).toContainEqual({
      code: 'on-bound',
      message: expect.stringMatching(/^mu\[1\] is on its upper/),
    });
    return fit.logLikelihood + 2 * Math.log(unit);
  });
  expect(second).toBeCloseTo(first, 4);
});

test.each(['sigma', 'lambda'])('a fit with %s fixed reaches the profile likelihood', (name) => {
  const model = 'lineage-shifts';
  const parameters = { lambda: 0.03, mu: 0, sigma: 1.4, shiftRate: 0.08 };
  const [tree] = api.simulate({ model, parameters, tips: 80, seed: 4 }).trees;
  const { curves } = api.profile(tree, api.fit(tree, { model }), { parameters: [name], points: 5 });
  for (const [index, value] of curves[name].values.entries()) {
    if (value === 0) continue;
    const { logLikelihood } = api.fit(tree, { model, fixed: { [name]: value } });
    expect(logLikelihood).toBeGreaterThan(curves[name].logLikelihood[index] - 0.01);
  }
});

test.each([
  [10, 0.08],
  [24, 0.01],
])(
  'the fit and the interval of sigma include the maximum with the bulk in the fastest class, seed %d',
  (seed, shiftRate) => {
    const model = 'lineage-shifts';
    const parameters = { lambda: 0.03, mu: 0, sigma: 0.8, shiftRate };
    const [tree] = api.simulate({ model, parameters, tips: 80, seed }).trees;
    const fit = api.fit(tree, { model });
    expect(fit.logLikelihood).toBeGreaterThan(api.fit(tree, { model, fixed: { sigma: 3 } }).logLikelihood - 0.01);
    expect(api.profile(tree, fit, { parameters: ['sigma'] }).intervals.sigma[1]).toBe(3);
  },
);

test('allowDecline never lowers the maximum of lineage-shifts', () => {
  const tree = parseTree('(A:1,(B:0,(C:0,D:0):0):1);');
  const [bounded, free] = [false, true].map(
    (allowDecline) =>
      api.fit(tree, { model: 'lineage-shifts', condition: 'none', stemAge: 1.5, allowDecline }).logLikelihood,
  );
  expect(free).toBeGreaterThan(bounded - 1e-6);
});
