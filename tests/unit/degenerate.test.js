// A sample of the cases that tests/studies/degenerate.js runs in full.
import { expect, test } from 'vitest';
import { api } from '../support/api.js';
import { checkAnalyses, checkComparison } from '../support/degenerate-analyses.js';
import { createDegenerateCase, degenerateCaseCount } from '../support/degenerate-cases.js';
import { checkFits } from '../support/degenerate-fits.js';

const listCases = (stride, first) =>
  Array.from({ length: Math.ceil((degenerateCaseCount - first) / stride) }, (_, step) =>
    createDegenerateCase(api, first + step * stride),
  );

test.each(listCases(131, 1))('fits are finite and nested, or refused: $name', (degenerateCase) => {
  expect(checkFits(api, degenerateCase)).toEqual([]);
});

test.each(listCases(401, 6))('the table has no invalid value: $name', (degenerateCase) => {
  expect(checkComparison(api, degenerateCase)).toEqual([]);
});

// Four tips, two of whose splits tie, in a unit of 1e-12.
const { tree, models } = createDegenerateCase(api, 36);

test.each(models.map(({ options }) => options))('intervals, tests and the posterior of $model are valid', (options) => {
  expect(checkAnalyses(api, tree, options)).toEqual([]);
});
