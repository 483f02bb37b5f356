import type { CorrScore, CorrTest, CorrTestOptions, PerTreeResults } from 'cladence';
import * as v from 'valibot';
import { formatCount, joinText } from '../../format.js';
import { formatTreeSubject } from '../inputs.js';
import { formatOutgroup } from '../outgroup.js';
import type { RunKind } from './kind.js';
import { formatTreeCoverage } from './phrases.js';
import { references } from './references.js';
import { createPerTreeSchema, number, numbers, object, text, warnings } from './schemas.js';

const scoreFields = {
  score: number,
  logit: number,
  pValueBelow: number,
  features: object({ sisters: number, ancestorDescendant: number, decay1: number, decay2: number }),
};

const sisterPhrases = {
  symmetric: 'entering each pair of sisters both ways round',
  'as-written': 'taking sisters in the order of the file',
  resampled: 'averaging over random orders of sisters',
};

export const describeRooting = ({ outgroup }: Pick<CorrTestOptions, 'outgroup'>) =>
  outgroup ? `, after rooting on the outgroup (${formatOutgroup(outgroup)}) and removing it` : '';

export const corrTestKind: RunKind<CorrTestOptions, CorrTest> = {
  name: 'corrTest',
  call: 'corrTest',
  title: 'CorrTest',
  resultSchema: object({
    ...scoreFields,
    tipCount: number,
    rates: numbers,
    pValue: v.optional(number),
    simulated: v.optional(object({ logits: numbers })),
    clades: v.optional(
      v.array(object({ label: text, tipCount: number, tips: v.array(text), result: v.nullable(object(scoreFields)) })),
    ),
    warnings,
  }),
  describe({ inputs, options, result }, { analysis, cite }) {
    const { sisters = 'symmetric', replicates, minCladeTips } = options;
    const subject = formatTreeSubject(analysis, inputs);
    const tree = subject ? ` in ${subject}` : '';
    const seed = result.seed === undefined ? '' : ` (seed ${result.seed})`;
    return joinText([
      `Autocorrelation of rates${tree} was tested by CorrTest ${cite(references.corrTest)} on ${formatCount(result.tipCount, 'tip')}${describeRooting(options)}, ${sisterPhrases[sisters]}${replicates ? '' : seed}.`,
      replicates &&
        `Its P-value came from ${formatCount(replicates, 'simulation')} of the tree with independent rates${seed}.`,
      minCladeTips && `Clades of at least ${formatCount(minCladeTips, 'tip')} were also scored.`,
    ]);
  },
};

export const perTreeCorrTestKind: RunKind<CorrTestOptions, PerTreeResults<CorrScore>> = {
  name: 'perTreeCorrTest',
  call: 'forEachTree',
  title: 'CorrTest of each tree',
  resultSchema: createPerTreeSchema(object(scoreFields)),
  // The rates of every tree would double the size of a saved analysis.
  trimResult({ rows, summary }) {
    const pickScore = ({ score, logit, pValueBelow, features }: CorrScore) => ({ score, logit, pValueBelow, features });
    return { rows: rows.map((row) => ({ ...row, result: row.result && pickScore(row.result) })), summary };
  },
  describe: ({ options, result }, { cite }) =>
    result.summary.score
      ? `We computed the CorrTest score ${cite(references.corrTest)} of ${formatTreeCoverage(result)}${describeRooting(options)}.`
      : '',
};
