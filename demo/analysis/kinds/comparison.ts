import type {
  CombinedEstimates,
  ComparedFit,
  CompareOptions,
  Comparison,
  FitOptions,
  Hypothesis,
  PerTreeResults,
  Sampling,
} from 'cladence';
import * as v from 'valibot';
import {
  criterionNames,
  formatCount,
  formatNumber,
  formatSampling,
  joinText,
  removeDuplicates,
  uncapitalize,
} from '../../format.js';
import { findModel } from '../catalog.js';
import { describeAssumptions, describeSearchPenalty, formatModelTitle } from '../fits.js';
import { hypothesisTexts } from '../hypotheses.js';
import { tallyModels } from '../tally.js';
import type { MethodsContext, RunKind, RunOfKind } from './kind.js';
import { combinationPhrase, formatTreeCoverage } from './phrases.js';
import { treeSamplePosteriorKind } from './posterior.js';
import {
  combinedEstimates,
  createPerTreeSchema,
  createRecordSchema,
  index,
  nullableNumber,
  number,
  numbers,
  object,
  text,
  warnings,
} from './schemas.js';

const sampling = object({ scheme: text });
const hypothesis = v.picklist(Object.keys(hypothesisTexts) as Hypothesis[]);

const fitSchema = object({
  model: text,
  hypothesis,
  sampling,
  condition: text,
  parameters: createRecordSchema(v.union([number, numbers])),
  standardErrors: createRecordSchema(v.union([nullableNumber, v.array(nullableNumber)])),
  derived: createRecordSchema(number),
  logLikelihood: number,
  unresolvedSupport: number,
  parameterCount: number,
  aic: number,
  aicc: nullableNumber,
  bic: number,
  delta: number,
  weight: number,
  equivalent: v.array(text),
  converged: v.boolean(),
  tips: number,
  origin: nullableNumber,
  warnings,
});

const comparisonSchema = object({
  criterion: v.picklist(['aic', 'aicc', 'bic']),
  resolution: number,
  rows: v.pipe(v.array(fitSchema), v.minLength(1)),
  hypotheses: v.pipe(v.array(object({ hypothesis, row: index, delta: number, weight: number })), v.minLength(1)),
  leftOut: v.array(object({ model: text, sampling, message: text })),
  warnings,
});

/** Lists the models by hypothesis, each group with the citations that its models declare. */
function describeModelGroups(fits: readonly ComparedFit[], { cite }: MethodsContext): string {
  const groups = Map.groupBy(fits, (fit) => fit.hypothesis);
  const sentences = Object.entries(hypothesisTexts).map(([name, { phrase }]) => {
    const group = groups.get(name as Hypothesis);
    if (!group) return '';
    const titles = removeDuplicates(group.map(formatModelTitle)).sort().map(uncapitalize);
    const citation = cite(...group.flatMap(({ model }) => findModel(model)?.citations ?? []));
    return `${joinText([`For ${phrase}`, citation])}: ${titles.join('; ')}.`;
  });
  return joinText(sentences);
}

function describeRanking({ criterion }: Comparison, resolutionText: string): string {
  const sampleSize = criterion === 'aic' ? '' : ', counting n − 1 observations for a tree of n tips';
  return joinText([
    `Models were ranked by ${criterionNames[criterion]}${sampleSize}.`,
    resolutionText &&
      `Support that rested on the distribution of branch lengths below ${resolutionText} was subtracted before ranking.`,
  ]);
}

const countModels = (fits: readonly ComparedFit[]) => formatCount(new Set(fits.map(formatModelTitle)).size, 'model');

export const comparisonKind: RunKind<CompareOptions, Comparison> = {
  name: 'comparison',
  call: 'compareModels',
  title: 'Model comparison',
  resultSchema: comparisonSchema,
  describe: ({ result }, context) =>
    joinText([
      `We fitted ${countModels(result.rows)} by maximum likelihood.`,
      describeModelGroups(result.rows, context),
      describeAssumptions(result.rows),
      describeRanking(result, result.resolution > 0 ? `a resolution of ${formatNumber(result.resolution, 3)}` : ''),
      describeSearchPenalty(result.rows),
    ]),
};

export const combinedFitKind: RunKind<FitOptions, CombinedEstimates> = {
  name: 'combinedFit',
  call: 'combineEstimates',
  title: 'Estimates over the sample',
  resultSchema: combinedEstimates,
  getSubject: (options) =>
    joinText([formatModelTitle(options), options.sampling && formatSampling(options.sampling)], ', '),
  describe: ({ options, result }) =>
    `Estimates of the model “${formatModelTitle(options)}” were combined over ${formatCount(result.treeCount, 'tree')} ${combinationPhrase}.`,
};

/** Returns the sampling that was requested for all trees, of which `fit` has the part for one tree. */
export function findRequestedSampling({ sampling = [] }: CompareOptions, fit: ComparedFit): Sampling | undefined {
  return [sampling].flat().find(({ scheme }) => scheme === fit.sampling.scheme);
}

export const perTreeComparisonKind: RunKind<CompareOptions, PerTreeResults<Comparison>> = {
  name: 'perTreeComparison',
  call: 'forEachTree',
  title: 'Model comparison, tree by tree',
  resultSchema: createPerTreeSchema(comparisonSchema),
  supersedes: [combinedFitKind.name, treeSamplePosteriorKind.name],
  describe({ options, result }, context) {
    const table = result.rows.find((row) => row.result)?.result;
    if (!table) return '';
    const fits = tallyModels(result.rows, []).map(({ example }) => example);
    return joinText([
      `We fitted ${countModels(fits)} by maximum likelihood to ${formatTreeCoverage(result)}.`,
      describeModelGroups(fits, context),
      describePerTreeAssumptions(options, fits),
      describeRanking(table, table.resolution > 0 ? 'each tree’s resolution' : ''),
      describeSearchPenalty(fits),
    ]);
  },
};

export const describePerTreeAssumptions = (options: CompareOptions, fits: readonly ComparedFit[]) =>
  describeAssumptions(
    fits.map((fit) => ({ ...fit, stemAge: options.stemAge, sampling: findRequestedSampling(options, fit) })),
  );

export type ComparisonRun = RunOfKind<typeof comparisonKind>;
export type PerTreeComparisonRun = RunOfKind<typeof perTreeComparisonKind>;
