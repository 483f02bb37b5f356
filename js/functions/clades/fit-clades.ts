import * as v from 'valibot';
import { CladenceError, type Failure, type Warning } from '../../errors.js';
import { describeFit } from '../../fit-name.js';
import type { ModelChoice, ModelName } from '../../models.js';
import { modelEntries, modelName, settingEntries } from '../../options/model.js';
import {
  confidenceLevel,
  createIntegerSchema,
  createOptionsSchema,
  createOptionValueError,
  createStrictSchema,
  nonNegative,
  parse,
  parseOptions,
} from '../../options/parse.js';
import { flattenParameters } from '../../parameters.js';
import type { Plan } from '../../runtime/plan.js';
import type { Tree } from '../../tree.js';
import type { CompareOptions } from '../fitting/compare.js';
import { describeModels } from '../fitting/fit.js';
import { runTreeTasks } from '../fitting/per-tree.js';
import { type ComparedFit, type Comparison, criterion } from '../fitting/ranking.js';
import type { FitIntervals } from '../fitting/tree-profile.js';
import { createTipMatcher } from '../trees/tip-names.js';

/** An entry of the `clades` of `splitClades`, or any tree with a name. */
export interface NamedClade {
  name: string;
  tree: Tree;
  crownAge?: number | null | undefined;
  stemAge?: number | null | undefined;
}

/** Also takes the model settings, `condition`, `criterion` and `resolution` of `compareModels`. */
export interface FitCladesOptions
  extends Omit<CompareOptions, 'models' | 'sampling' | 'stemAge' | 'independent' | 'onRows'> {
  /** Up to 100 names, or models with settings of their own. @default ['birth-death'] */
  models?: readonly (ModelName | Omit<ModelChoice, 'sampling' | 'stemAge'>)[] | undefined;
  /** Each clade's number of species, by its name. A clade with no entry is not fitted. @default every clade is complete */
  totalSpecies?: Readonly<Record<string, number>> | undefined;
  /** How the tips were chosen from `totalSpecies`. @default 'uniform' */
  scheme?: 'uniform' | 'count' | 'diversified' | undefined;
  /** Start each clade from one lineage at its `stemAge`. @default false */
  fromStem?: boolean | undefined;
  /** The intervals' confidence level. @default 0.95 */
  level?: number | undefined;
  /** The parameters and derived quantities that get an interval; `[]` for none. @default all */
  quantities?: readonly string[] | undefined;
}

export interface CladeEstimate {
  estimate: number;
  /** The profile interval; an open end is infinite. `null` for a fixed parameter, or one that `quantities` omits. */
  interval: [number, number] | null;
}

export interface CladeRow {
  /** The clade's name. */
  clade: string;
  /** Its index in the clades given. */
  cladeIndex: number;
  tipCount: number;
  totalSpecies: number | null;
  crownAge: number | null;
  stemAge: number | null;
  model: ModelName;
  /** The model with the settings given for it, as in `coxian phases=2`. It is the same for every clade. */
  modelLabel: string;
  /** Its `delta` and `weight` rank it among the models of this clade. `null` where `error` says why not. */
  fit: ComparedFit | null;
  /** By parameter, labelled as in `rates[0]`, and then by derived quantity. */
  estimates: Record<string, CladeEstimate>;
  /** Those of the fit and of its intervals. */
  warnings: Warning[];
  error: Failure | null;
}

export interface CladeFits {
  level: number;
  /** One for each clade and model, in the order given. */
  rows: CladeRow[];
  warnings: Warning[];
}

const { sampling: _sampling, stemAge: _stemAge, ...sharedEntries } = settingEntries;
const modelSchema = createStrictSchema({ model: modelName, ...sharedEntries, fixed: modelEntries.fixed });

const optionsSchema = createOptionsSchema({
  ...sharedEntries,
  models: v.optional(
    v.pipe(
      v.array(v.lazy((entry) => (typeof entry === 'string' ? modelName : modelSchema))),
      v.check((models) => models.length >= 1 && models.length <= 100, 'must have from 1 to 100 entries'),
    ),
    ['birth-death'],
  ),
  totalSpecies: v.optional(v.record(v.string(), createIntegerSchema(1))),
  scheme: v.optional(v.picklist(['uniform', 'count', 'diversified'])),
  fromStem: v.optional(v.boolean(), false),
  level: confidenceLevel,
  quantities: v.optional(v.array(v.string())),
  criterion,
  resolution: v.optional(v.union([v.literal('auto'), nonNegative], "must be 'auto', or a length of 0 or more")),
});

const age = v.nullish(nonNegative, null);
const cladesSchema = v.pipe(
  v.array(
    v.object({ name: v.string(), tree: v.custom<Tree>(() => true), crownAge: age, stemAge: age }),
    'must be an array, such as the `clades` of `splitClades`',
  ),
  v.minLength(1, 'must not be empty'),
);

/** Returns each clade's total, or `null`. Spaces and underscores in a name are alike. */
function matchTotals(names: string[], totalSpecies: Record<string, number>): (number | null)[] {
  const matchName = createTipMatcher(Object.keys(totalSpecies));
  return names.map((name) => {
    const key = matchName(name);
    return key === undefined ? null : (totalSpecies[key] as number);
  });
}

/** Returns the row of `comparison` that stands for `choice`, or the reason that there is none. */
function findOutcome(comparison: Comparison, choice: ModelChoice): Pick<CladeRow, 'fit' | 'error'> {
  const isChoice = (row: ModelChoice) =>
    describeFit({ ...row, ...choice, fixed: choice.fixed }) === describeFit(row) && row.model === choice.model;
  const fit =
    comparison.rows.find(isChoice) ?? comparison.rows.find(({ equivalent }) => equivalent.includes(choice.model));
  if (fit) return { fit, error: null };
  const leftOut = comparison.leftOut.find(isChoice) ?? comparison.leftOut.find(({ model }) => model === choice.model);
  if (leftOut) return { fit: null, error: { code: leftOut.code, message: leftOut.message } };
  return { fit: null, error: { code: 'invalid-option', message: 'Another entry of `models` is the same model.' } };
}

/** Returns the estimates of `fit`, with its parameters in `order`. */
function listEstimates(fit: ComparedFit, order: string[]): Record<string, CladeEstimate> {
  const parameters = Object.entries(fit.parameters).sort(([a], [b]) => order.indexOf(a) - order.indexOf(b));
  const entries = Object.entries({ ...flattenParameters(Object.fromEntries(parameters)), ...fit.derived });
  return Object.fromEntries(entries.map(([label, estimate]) => [label, { estimate, interval: null }]));
}

/** Fills in the intervals of the rows that have a fit. */
function* addIntervals(rows: CladeRow[], trees: Tree[], level: number, quantities: string[] | undefined): Plan<void> {
  const unknown = quantities?.find((name) => !rows.some(({ estimates }) => Object.hasOwn(estimates, name)));
  if (unknown !== undefined) {
    const names = [...new Set(rows.flatMap(({ estimates }) => Object.keys(estimates)))].join(', ');
    throw createOptionValueError('quantities', unknown, `must be among ${names}, not ${JSON.stringify(unknown)}.`);
  }
  const fittedRows = rows.filter(({ fit }) => fit);
  const tasks = fittedRows.map(({ cladeIndex, fit }) => ({
    tree: trees[cladeIndex] as Tree,
    options: { fit, level, quantities },
  }));
  for (const { index, result, error } of yield* runTreeTasks<FitIntervals>('profileIntervals', tasks)) {
    const row = fittedRows[index] as CladeRow;
    if (error) row.warnings.push({ code: 'failed-trees', message: `No intervals. ${error.message}` });
    row.warnings.push(...(result?.warnings ?? []));
    for (const [label, estimate] of Object.entries(row.estimates)) estimate.interval = result?.intervals[label] ?? null;
  }
}

/** Fits and ranks the same models on each of many clades, with profile intervals. A failure affects only its row. */
export function* fitClades(clades: readonly NamedClade[], options?: FitCladesOptions): Plan<CladeFits> {
  const { totalSpecies, scheme, fromStem, level, quantities, ...shared } = parseOptions(optionsSchema, options);
  const list = parse(cladesSchema, clades, 'clades');
  if (scheme && !totalSpecies) throw createOptionValueError('scheme', scheme, 'needs `totalSpecies`.');
  const choices = shared.models.map((entry): ModelChoice => (typeof entry === 'string' ? { model: entry } : entry));
  // An unknown model is no fault of one clade.
  for (const { model } of choices) yield* describeModels({ model });
  const descriptions = yield* describeModels();

  const names = list.map(({ name }) => name);
  const totals = matchTotals(names, totalSpecies ?? {});
  const failures = list.map(({ name, stemAge }, index): Failure | null => {
    const createFailure = (cause: string): Failure => ({
      code: 'invalid-option',
      message: `"${name}" has no ${cause}.`,
    });
    if (totalSpecies && totals[index] === null) return createFailure('entry in `totalSpecies`');
    return fromStem && stemAge === null ? createFailure('stem age, which `fromStem` needs') : null;
  });
  const tasks = list.flatMap(({ tree, stemAge }, index) => {
    const sampling = totalSpecies && { scheme: scheme ?? 'uniform', totalSpecies: totals[index] };
    return failures[index] ? [] : { index, tree, options: { ...shared, sampling, ...(fromStem && { stemAge }) } };
  });
  const results = yield* runTreeTasks<Comparison>('compareModels', tasks, quantities?.length === 0);
  const resultByClade = new Map(tasks.map(({ index }, position) => [index, results[position]]));

  const rows = list.flatMap(({ name, tree, crownAge, stemAge }, cladeIndex) =>
    choices.map((choice): CladeRow => {
      const { result, error: failure = failures[cladeIndex] ?? null } = resultByClade.get(cladeIndex) ?? {};
      const { fit, error } = result ? findOutcome(result, choice) : { fit: null, error: failure };
      const order = descriptions.find(({ model }) => model === fit?.model)?.parameters.map(({ name }) => name) ?? [];
      return {
        clade: name,
        cladeIndex,
        tipCount: tree.tipCount,
        totalSpecies: totals[cladeIndex] ?? null,
        crownAge: crownAge ?? (fromStem ? null : (fit?.origin ?? null)),
        stemAge,
        model: choice.model,
        modelLabel: describeFit(choice),
        fit,
        estimates: fit ? listEstimates(fit, order) : {},
        warnings: [...(fit?.warnings ?? [])],
        error,
      };
    }),
  );
  const warnings: Warning[] = [];
  const failedRows = rows.filter(({ error }) => error);
  const [example] = failedRows;
  if (example?.error) {
    const cause = `The first is ${example.modelLabel} on "${example.clade}": ${example.error.message}`;
    if (failedRows.length === rows.length) throw new CladenceError(example.error.code, `Every fit failed. ${cause}`);
    warnings.push({ code: 'failed-trees', message: `${failedRows.length} of ${rows.length} fits failed. ${cause}` });
  }
  const trees = list.map(({ tree }) => tree);
  if (quantities?.length !== 0) yield* addIntervals(rows, trees, level, quantities);
  return { level, rows, warnings };
}
