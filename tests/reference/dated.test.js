import { expect, test } from 'vitest';
import { api } from '../support/api.js';
import { computeProtractedReference } from '../support/protracted.js';
import { testReferenceCases } from '../support/reference.js';
import { hasShared, readSharedData } from '../support/shared.js';

// The reference fit of this tree is the lower of two maxima, as the test below shows.
const higherMaximum = { atLeast: -802.3031, expect: { derived: { meanDuration: 0.594 } } };

testReferenceCases('dated', (entry) =>
  entry.name === 'primates-fabre, protracted' ? { ...entry, ...higherMaximum } : entry,
);

test.skipIf(!hasShared)('the published primate fit is a local maximum, and there is a higher one', () => {
  const [tree] = api.readTrees(readSharedData('trees/primates-fabre.nwk')).trees;
  const options = { model: 'protracted', sampling: { scheme: 'count', totalSpecies: 376 } };
  const best = api.fit(tree, options);
  const published = api.fit(tree, { ...options, fixed: { initiation: 0.669317 } });
  expect(published.derived.meanDuration).toBeCloseTo(0.6076, 3);
  expect(published.logLikelihood).toBeCloseTo(-802.8796, 4);
  expect(best.logLikelihood - published.logLikelihood).toBeGreaterThan(0.57);
  for (const { parameters, logLikelihood } of [best, published]) {
    expect(computeProtractedReference(api.branchingTimes(tree), parameters, 376)).toBeCloseTo(logLikelihood, 6);
  }
});
