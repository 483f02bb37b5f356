import * as v from 'valibot';
import { CladenceError, type Failure, type Warning } from '../../errors.js';
import type { Fit, Hypothesis, ModelChoice, ModelName, Sampling } from '../../models.js';
import { createStrictSchema, parse } from '../../options/parse.js';

export type Criterion = 'aic' | 'aicc' | 'bic';

export interface ComparedFit extends Fit {
  hypothesis: Hypothesis;
  /**
   * The part of the lead over constant rates, in log units, that rests on where lengths and ages fall below the
   * resolution. It is never negative, and 0 for a model that cannot fit such detail. For `diversity-dependent` it is
   * up to 1, for fitting the number of tips.
   */
  unresolvedSupport: number;
  /** The criterion plus twice `unresolvedSupport`, less the same for the best row. */
  delta: number;
  /** The Akaike or Schwarz weight, from `delta`. */
  weight: number;
  /** Other models asked for that are this one by another name. */
  equivalent: ModelName[];
}

export interface LeftOutModel extends Failure, ModelChoice {
  sampling: Sampling;
}

/** A hypothesis, represented by its best row. */
export interface RankedHypothesis {
  hypothesis: Hypothesis;
  /** The index of that row. */
  row: number;
  /** That row's `delta`. */
  delta: number;
  /** Its weight among the best rows of each hypothesis, so that a hypothesis gains nothing from having many models. */
  weight: number;
}

export interface Comparison {
  criterion: Criterion;
  /** The length below which the ranking ignores detail. */
  resolution: number;
  /** Best first. */
  rows: ComparedFit[];
  /** Best first. */
  hypotheses: RankedHypothesis[];
  /** Models that cannot take the tree or the sampling, with the reason. */
  leftOut: LeftOutModel[];
  warnings: Warning[];
}

/** @internal */
export type UnrankedFit = Omit<ComparedFit, 'delta' | 'weight'>;

/** @internal */
export const criterion = v.optional(v.picklist(['aic', 'aicc', 'bic']), 'aicc');

/** @internal */
export const tooSmallForAicc: Failure = {
  code: 'too-few-tips',
  message: "AICc needs more splits than parameters plus one. Set `criterion` to 'aic', or use a larger tree.",
};

function addWeights<Item extends { delta: number }>(items: Item[]): (Item & { weight: number })[] {
  const total = items.reduce((sum, { delta }) => sum + Math.exp(-delta / 2), 0);
  return items.map((item) => ({ ...item, weight: Math.exp(-item.delta / 2) / total }));
}

/** Every fit must have a value for `criterion`. @internal */
export function rankFits(fits: UnrankedFit[], criterion: Criterion): Pick<Comparison, 'rows' | 'hypotheses'> {
  const getScore = (fit: UnrankedFit) => (fit[criterion] as number) + 2 * fit.unresolvedSupport;
  const sorted = fits.toSorted((one, other) => getScore(one) - getScore(other));
  const rows = addWeights(sorted.map((fit) => ({ ...fit, delta: getScore(fit) - getScore(sorted[0] ?? fit) })));
  const bestRows = rows
    .map(({ hypothesis, delta }, row) => ({ hypothesis, row, delta }))
    .filter(({ hypothesis, row }) => rows.findIndex((other) => other.hypothesis === hypothesis) === row);
  return { rows, hypotheses: addWeights(bestRows) };
}

const rankOptions = createStrictSchema({ criterion });
const comparisonSchema = v.object(
  { rows: v.array(v.object({ unresolvedSupport: v.number() })) },
  'must be a result of compareModels',
);

/** Ranks the rows of a comparison by another criterion, without refitting. */
export function rankModels(comparison: Comparison, options?: { criterion?: Criterion | undefined }): Comparison {
  const { criterion } = parse(rankOptions, options);
  parse(comparisonSchema, comparison, 'comparison');
  const { ranked = [], unranked = [] } = Object.groupBy(comparison.rows, (row) =>
    row[criterion] === null ? 'unranked' : 'ranked',
  );
  if (ranked.length === 0) throw new CladenceError(tooSmallForAicc.code, tooSmallForAicc.message);
  const leftOut = unranked.map(({ model, sampling }) => ({ model, sampling, ...tooSmallForAicc }));
  return { ...comparison, criterion, ...rankFits(ranked, criterion), leftOut: [...comparison.leftOut, ...leftOut] };
}
