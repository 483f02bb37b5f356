import { expect } from 'vitest';
import { api } from './api.js';
import { computeStandardError, listFlatEntries, mean, withValue } from './models.js';

/** Expects each parameter's score to have mean 0 over `batches` of `{ trees, options }`, within 4.5 standard errors. */
export function expectZeroScore(batches) {
  for (const [label, value] of listFlatEntries(batches[0].options.parameters)) {
    const scores = batches.map(({ trees, options }) => {
      const evaluate = (factor) =>
        api.logLikelihood(trees, { ...options, parameters: withValue(options.parameters, label, value * factor) });
      return evaluate(1.0001) - evaluate(0.9999);
    });
    expect(Math.abs(mean(scores)) / computeStandardError(scores), `score of ${label}`).toBeLessThan(4.5);
  }
}
