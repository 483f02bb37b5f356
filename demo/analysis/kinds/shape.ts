import type { BetaEstimate, BetaOptions, CombinedEstimates, PerTreeResults, Summary } from 'cladence';
import * as v from 'valibot';
import { formatCount, joinText } from '../../format.js';
import type { RunKind } from './kind.js';
import { combinationPhrase, formatTreeCoverage } from './phrases.js';
import { references } from './references.js';
import {
  combinedEstimates,
  createPerTreeSchema,
  interval,
  nullableNumber,
  number,
  numbers,
  object,
  warnings,
} from './schemas.js';

const betaSchema = object({
  beta: number,
  interval,
  standardError: nullableNumber,
  logLikelihood: number,
  splits: number,
  warnings,
  curve: v.optional(object({ beta: numbers, logLikelihood: numbers })),
});

export const betaKind: RunKind<BetaOptions, BetaEstimate> = {
  name: 'beta',
  call: 'estimateBeta',
  title: 'Shape',
  resultSchema: betaSchema,
  describe: (_, { analysis: { dataset }, cite }) =>
    joinText([
      `Balance was measured by the maximum-likelihood estimate of β ${cite(references.beta)},`,
      dataset?.pooled && `pooled over the trees ${cite(references.pooledBeta)},`,
      'with a 95% profile-likelihood interval.',
      dataset?.trees.length === 1 &&
        dataset.summary.gamma !== null &&
        `The timing of splits was measured by γ ${cite(references.gamma)}.`,
    ]),
};

export const perTreeBetaKind: RunKind<object, PerTreeResults<BetaEstimate>> = {
  name: 'perTreeBeta',
  call: 'forEachTree',
  title: 'β of each tree',
  resultSchema: createPerTreeSchema(betaSchema),
  describe: ({ result }, { cite }) =>
    result.summary.beta
      ? `We estimated β ${cite(references.beta)} by maximum likelihood on ${formatTreeCoverage(result)}.`
      : '',
};

export const combinedBetaKind: RunKind<object, CombinedEstimates> = {
  name: 'combinedBeta',
  call: 'combineEstimates',
  title: 'β over the sample',
  resultSchema: combinedEstimates,
  describe: ({ result }, { cite }) =>
    `Estimates of β ${cite(references.beta)} were combined over ${formatCount(result.treeCount, 'tree')} ${combinationPhrase}.`,
};

export const perTreeSummaryKind: RunKind<object, PerTreeResults<Summary>> = {
  name: 'perTreeSummary',
  call: 'forEachTree',
  title: 'Summary of each tree',
  resultSchema: createPerTreeSchema(
    object({ tips: number, height: nullableNumber, gamma: nullableNumber, colless: nullableNumber }),
  ),
  describe: ({ result: { summary } }, { cite }) =>
    summary.gamma ? `We computed γ ${cite(references.gamma)} on ${formatCount(summary.gamma.count, 'tree')}.` : '',
};
