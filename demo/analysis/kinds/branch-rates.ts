import type { BranchRates } from 'cladence';
import * as v from 'valibot';
import { joinText } from '../../format.js';
import { formatFitTitle } from '../fits.js';
import { resolveFits } from '../inputs.js';
import type { RunKind } from './kind.js';
import { references } from './references.js';
import { index, number, numbers, object, text, warnings } from './schemas.js';

const shift = object({
  node: index,
  tipCount: index,
  tips: v.array(text),
  direction: text,
  probability: number,
  bayesFactor: number,
  speciation: number,
  extinction: number,
  parentSpeciation: number,
  parentExtinction: number,
});

export const branchRatesKind: RunKind<object, BranchRates> = {
  name: 'branchRates',
  call: 'estimateBranchRates',
  title: 'Branch rates',
  resultSchema: object({
    speciation: numbers,
    extinction: numbers,
    shiftProbability: numbers,
    tipSpeciation: numbers,
    tipExtinction: numbers,
    shifts: v.array(shift),
    states: v.optional(v.array(text)),
    stateProbabilities: v.optional(v.array(numbers)),
    warnings,
  }),
  describe({ inputs, result }, { analysis, cite }) {
    const [title] = resolveFits(analysis, inputs).map(({ fit, rows }) => formatFitTitle(fit, rows));
    return joinText([
      `Under “${title}” we computed the posterior mean rates of each branch and tip, given the estimated parameters.`,
      result.states && 'Ancestral states are marginal probabilities under the same fit.',
      result.shifts.length > 0 &&
        'We report shifts by a factor of 1.5 or more that have a Bayes factor of at least 20, and a probability of at least 0.6 summed over the branch and those that adjoin it.',
      `We also computed the DR statistic of each tip ${cite(references.dr)}.`,
    ]);
  },
};
