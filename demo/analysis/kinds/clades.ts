import type { CladeFits, CladeSplit, FitCladesOptions, SplitCladesOptions } from 'cladence';
import * as v from 'valibot';
import {
  conditionNames,
  formatCount,
  formatInteger,
  formatList,
  formatPercent,
  joinText,
  removeDuplicates,
  uncapitalize,
} from '../../format.js';
import { findModel } from '../catalog.js';
import { formatModelTitle } from '../fits.js';
import { formatTreeSubject } from '../inputs.js';
import type { RunKind, RunOfKind } from './kind.js';
import {
  createRecordSchema,
  index,
  interval,
  message,
  nullableNumber,
  number,
  object,
  text,
  tree,
  warnings,
} from './schemas.js';

function describeCut(options: SplitCladesOptions): string {
  if ('age' in options) return `at age ${options.age}`;
  return 'genus' in options ? 'by genus' : 'by a table of groups';
}

export const cladeSplitKind: RunKind<SplitCladesOptions, CladeSplit> = {
  name: 'cladeSplit',
  call: 'splitClades',
  title: 'Clades',
  resultSchema: object({
    clades: v.array(object({ name: text, tree, crownAge: nullableNumber, stemAge: nullableNumber })),
    skipped: v.array(object({ name: text, tipCount: number, code: text, reason: text })),
    warnings,
  }),
  describe({ inputs, options, result }, { analysis }) {
    const nonMonophyleticCount = result.skipped.filter(({ code }) => code === 'not-monophyletic').length;
    return joinText([
      `We cut ${formatTreeSubject(analysis, inputs) ?? 'the tree'} ${describeCut(options)} into ${formatCount(result.clades.length, 'clade')} of at least ${formatCount(options.minTips ?? 2, 'tip')}.`,
      nonMonophyleticCount > 0 && `We left out ${formatCount(nonMonophyleticCount, 'non-monophyletic group')}.`,
    ]);
  },
};

export const cladeFitsKind: RunKind<FitCladesOptions, CladeFits> = {
  name: 'cladeFits',
  call: 'fitClades',
  title: 'Models of each clade',
  resultSchema: object({
    level: number,
    rows: v.pipe(
      v.array(
        object({
          clade: text,
          cladeIndex: index,
          tipCount: number,
          totalSpecies: nullableNumber,
          crownAge: nullableNumber,
          stemAge: nullableNumber,
          model: text,
          fit: v.nullable(object({ logLikelihood: number, delta: number, weight: number, derived: object({}) })),
          estimates: createRecordSchema(object({ estimate: number, interval: v.nullable(interval) })),
          warnings,
          error: v.nullable(message),
        }),
      ),
      v.minLength(1),
    ),
    warnings,
  }),
  describe({ options, result: { rows, level } }, { cite }) {
    const { totalSpecies, scheme = 'uniform', fromStem, condition = 'survival' } = options;
    const fittedRows = rows.filter(({ fit }) => fit);
    const models = removeDuplicates(fittedRows.map(({ model }) => model));
    const titles = models.map((model) =>
      joinText([uncapitalize(formatModelTitle({ model })), cite(...(findModel(model)?.citations ?? []))]),
    );
    const sampling = totalSpecies
      ? `${scheme === 'count' ? 'exact-count' : scheme} sampling from each clade’s number of species`
      : 'complete sampling';
    const failedCount = rows.length - fittedRows.length;
    return joinText([
      `To each clade we fitted by maximum likelihood, with ${formatPercent(level)} profile-likelihood intervals: ${formatList(titles)}.`,
      `These fits assumed ${sampling}, began at the ${fromStem ? 'stem' : 'crown'} and were conditioned on ${conditionNames[condition]}.`,
      models.length > 1 && 'Within each clade, models were ranked by AICc.',
      failedCount > 0 && `Of ${formatCount(rows.length, 'fit')}, ${formatInteger(failedCount)} gave no result.`,
    ]);
  },
};

export type CladeSplitRun = RunOfKind<typeof cladeSplitKind>;
