// Ties each simulator to its likelihood: at the true parameters the mean score is zero, and a fit finds them again.
import { describe, expect, test } from 'vitest';
import { api } from '../support/api.js';
import {
  computeStandardError,
  datedModels,
  extinctionModel,
  listFlatEntries,
  mean,
  waitingTimeModels,
  withValue,
} from '../support/models.js';

const age = 3;
const batches = 40;
const uniform = { scheme: 'uniform', fraction: 0.4 };

/** A batch of trees, and the options under which to fit it. */
function draw(truth, scheme, first, count) {
  const size = { ...(truth.stemAge ? {} : { age }), seed: 7, first: first * count, count };
  const { trees } = api.simulate({ ...truth, ...size });
  if (!scheme) return { trees, options: truth };
  // The number of species is data, so it comes from the model too.
  const totalSpecies = trees.map((tree) => tree.tipCount);
  const sampled = totalSpecies.map((total, index) => {
    const tips = Math.max(Math.ceil(total / 2), 2);
    if (total < 2) return trees[index];
    const sampling = { scheme, totalSpecies: total };
    return api.simulate({ ...truth, ...size, sampling, tips, seed: 8, first: size.first + index, count: 1 }).trees[0];
  });
  return { trees: sampled, options: { ...truth, sampling: { scheme, totalSpecies } } };
}

function expectZeroScore(samples) {
  for (const [label, value] of listFlatEntries(samples[0].options.parameters)) {
    const scores = samples.map(({ trees, options }) => {
      const evaluateScaled = (factor) =>
        api.logLikelihood(trees, { ...options, parameters: withValue(options.parameters, label, value * factor) });
      return evaluateScaled(1.0001) - evaluateScaled(0.9999);
    });
    expect(Math.abs(mean(scores)) / computeStandardError(scores), `score of ${label}`).toBeLessThan(4.5);
  }
}

function expectRecovery({ trees, options: { parameters, ...options } }) {
  const fit = api.fit(trees, options);
  // Twice the gain is chi-squared with at most five degrees of freedom.
  const gain = fit.logLikelihood - api.logLikelihood(trees, { ...options, parameters });
  expect(gain).toBeGreaterThan(0);
  expect(gain).toBeLessThan(13);
}

function testModel(name, truth, scheme) {
  test(name, () => {
    expectZeroScore(Array.from({ length: batches }, (_, batch) => draw(truth, scheme, batch, 25)));
    expectRecovery(draw(truth, scheme, 0, scheme === 'count' ? 20 : 200));
  });
}

describe.each(datedModels)('$model', (truth) => {
  testModel('complete', truth);
  testModel('uniform', { ...truth, sampling: uniform });
  testModel('diversified', truth, 'diversified');
  testModel('count', truth, 'count');
  testModel('from a stem, with three tips', { ...truth, stemAge: age, sampling: uniform, condition: 'three-tips' });
});

describe('birth-death', () => {
  const truth = datedModels[2];
  testModel('count, from a stem', { ...truth, stemAge: age }, 'count');
  testModel('diversified, from a stem', { ...truth, stemAge: age }, 'diversified');
  testModel('three tips at a crown', {
    ...truth,
    sampling: { scheme: 'uniform', fraction: 0.05 },
    condition: 'three-tips',
  });

  test('given the tips', () => {
    const options = { ...truth, condition: 'taxa' };
    const simulateBatch = (index) => api.simulate({ ...options, age, tips: 12, seed: 3, first: 25 * index, count: 25 });
    expectZeroScore(Array.from({ length: batches }, (_, index) => ({ trees: simulateBatch(index).trees, options })));
  });
});

describe.each(waitingTimeModels)('$model', (truth) => {
  testModel('from a crown', truth);
  testModel('from a stem', { ...truth, stemAge: age });
});

describe('coxian-extinction', () => {
  testModel('with extinction and sampling', { ...extinctionModel, sampling: uniform });
  testModel('from a stem', { ...extinctionModel, sampling: uniform, stemAge: age });
});
