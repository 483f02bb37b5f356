import { expect, test } from 'vitest';
import { api } from '../support/api.js';
import { computeStandardError, mean } from '../support/models.js';
import { readInlineCases } from '../support/reference.js';

test.each(readInlineCases('simulation'))('$name matches TreeSimGM', (reference) => {
  const summaries = api
    .simulate({ ...reference.options, count: 6000, seed: 1 })
    .trees.map((tree) => api.summarize(tree));
  expect(new Set(summaries.map(({ tips }) => tips))).toEqual(new Set([reference.options.tips]));
  for (const [name, expected] of Object.entries(reference.mean)) {
    const values = summaries.map((summary) => (name === 'logHeight' ? Math.log(summary.height) : summary[name]));
    const error = Math.hypot(computeStandardError(values), reference.standardError[name]);
    expect(Math.abs(mean(values) - expected) / error, name).toBeLessThan(4);
  }
});
