// Shift recovery, false shifts, trait verdicts, tip rates and the search for the maximum, on simulated trees of 200 tips.
// Usage: node tests/studies/lineages.js [--trees 100] [shifts | constant | traits | maxima ...]
import { parseArgs } from 'node:util';
import { api } from '../support/api.js';
import { mean } from '../support/models.js';
import { createRandom } from '../support/shapes.js';
import { simulateFastCladeTree } from './fast-clade.js';
import { formatMeanWithError, formatPercent, printHeader, printRow } from './tables.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { trees: { type: 'string', default: '100' } },
});
const count = Number(values.trees);
const tips = 200;

const simulateFastClades = (factor) =>
  Array.from({ length: count }, (_, index) => simulateFastCladeTree({ tips, factor, seed: 1000 + index }));
const simulate = (model, parameters) => api.simulate({ model, parameters, tips, count, seed: 1 });
const fitBranchRates = (tree) => api.estimateBranchRates(tree, api.fit(tree, { model: 'lineage-shifts' }));

/** Pearson's correlation of the logarithms; 0 where either list is constant. */
function correlateLogs(...lists) {
  const [one, other] = lists.map((list) => {
    const logs = Array.from(list, Math.log);
    const center = mean(logs);
    return logs.map((value) => value - center);
  });
  const computeCovariance = (left, right) => mean(left.map((value, index) => value * right[index]));
  const scale = Math.sqrt(computeCovariance(one, one) * computeCovariance(other, other));
  return scale > 1e-9 ? computeCovariance(one, other) / scale : 0;
}

/** Evolves a symmetric binary trait along a tree, and again until the rarer state has a tenth of the tips. */
function simulateNeutralTrait(tree, rate, random) {
  for (;;) {
    const states = [];
    tree.parents.forEach((parent, node) => {
      const changeProbability = -Math.expm1(-2 * rate * tree.lengths[node]) / 2;
      states.push(parent < 0 ? 0 : states[parent] ^ Number(random() < changeProbability));
    });
    const tipStates = states.filter((_, node) => tree.isTip(node));
    if (Math.abs(mean(tipStates) - 0.5) > 0.4) continue;
    return Object.fromEntries(tree.tipLabels.map((label, index) => [label, String(tipStates[index])]));
  }
}

function studyShifts() {
  printHeader('Factor', 'Within one node, %', 'On the branch, %', 'Another shift, %', 'r, model', 'r, DR');
  for (const factor of [4, 2]) {
    const results = simulateFastClades(factor).map(({ tree, shiftNode, tipRates }) => {
      const { shifts, tipSpeciation } = fitBranchRates(tree);
      const isNear = ({ node }) =>
        node === shiftNode || tree.parents[node] === shiftNode || tree.parents[shiftNode] === node;
      return {
        near: shifts.some(isNear),
        exact: shifts.some(({ node }) => node === shiftNode),
        other: !shifts.every(isNear),
        model: correlateLogs(tipSpeciation, tipRates),
        dr: correlateLogs(api.computeTipRates(tree).dr, tipRates),
      };
    });
    const getColumn = (name) => results.map((result) => result[name]);
    printRow(
      factor,
      ...['near', 'exact', 'other'].map(getColumn).map(formatPercent),
      ...['model', 'dr'].map((name) => formatMeanWithError(getColumn(name), 2)),
    );
  }
}

function studyConstantRates() {
  printHeader('mu / lambda', 'Trees with a shift, %');
  for (const mu of [0, 0.05, 0.09]) {
    const { trees } = simulate('birth-death', { lambda: 0.1, mu });
    printRow((mu / 0.1).toFixed(1), formatPercent(trees.map((tree) => fitBranchRates(tree).shifts.length > 0)));
  }
}

const createTraitParameters = (lambda) => ({ lambda: [0.1, lambda], mu: [0.02, 0.02], transition: [0.02, 0.02] });

function studyTraits() {
  printHeader('Trees', 'Trait leads by over 4, %', 'The same without classes, %');
  const random = createRandom(1);
  const listDependent = (lambda) => {
    const { trees, traits } = simulate('trait-dependent', createTraitParameters(lambda));
    return trees
      .map((tree, index) => ({ tree, traits: traits[index] }))
      .filter(({ traits }) => new Set(Object.values(traits)).size > 1);
  };
  const scenarios = {
    'a fast clade, neutral trait': simulateFastClades(4).map(({ tree }) => ({
      tree,
      traits: simulateNeutralTrait(tree, 0.01, random),
    })),
    'speciation 2 times as fast': listDependent(0.2),
    'speciation 3 times as fast': listDependent(0.3),
  };
  for (const [name, cases] of Object.entries(scenarios)) {
    const tables = cases.map(({ tree, traits }) => api.compareModels(tree, { traits }).rows);
    const isTraitLeading = (rows) => {
      const getBest = (model) => Math.min(...rows.filter((row) => row.model === model).map(({ delta }) => delta));
      return getBest('trait-independent') - getBest('trait-dependent') > 4;
    };
    printRow(
      name,
      formatPercent(tables.map(isTraitLeading)),
      formatPercent(tables.map((rows) => isTraitLeading(rows.filter(({ classes }) => classes === 1)))),
    );
  }
}

function studyMaxima() {
  printHeader('Model', 'Trees', 'Within 0.01 of the best, %', 'Largest shortfall');
  const dependent = simulate('trait-dependent', createTraitParameters(0.2));
  const shifting = simulate('lineage-shifts', { lambda: 0.1, mu: 0.04, sigma: 1, shiftRate: 0.01 });
  for (const [model, name, cases] of [
    ['lineage-shifts', 'a fast clade', simulateFastClades(4).map(({ tree }) => [tree])],
    ['lineage-shifts', 'its own', shifting.trees.map((tree) => [tree])],
    ['trait-dependent', 'its own', dependent.trees.map((tree, index) => [tree, { traits: dependent.traits[index] }])],
  ]) {
    const shortfalls = cases.map(([tree, options]) => {
      const fitWith = (extraStarts) => api.fit(tree, { model, ...options, extraStarts }).logLikelihood;
      return fitWith(15) - fitWith(0);
    });
    printRow(
      model,
      name,
      formatPercent(shortfalls.map((shortfall) => shortfall < 0.01)),
      Math.max(...shortfalls).toFixed(2),
    );
  }
}

const studies = { shifts: studyShifts, constant: studyConstantRates, traits: studyTraits, maxima: studyMaxima };
for (const name of positionals.length > 0 ? positionals : Object.keys(studies)) studies[name]();
