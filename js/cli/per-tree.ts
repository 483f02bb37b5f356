// Runs an analysis on each tree of a set, and tabulates the results over the trees.
import type {
  CombinedEstimates,
  Data,
  PerTreeCall,
  PerTreeResults,
  Tree,
  TreeRow,
  Warning,
} from '../entries/shared.js';
import { CladenceError } from '../errors.js';
import {
  createIntervalWarning,
  createReport,
  getWarnings,
  isDefaultOutput,
  type Report,
  type Tables,
} from './command.js';
import { createBooleanFlag, type Flags, type FlagValues, requireAtMostOne } from './flags.js';
import { listColumns, type Row } from './formats.js';
import { isTreeSample, readData, readTreeSet, reportPooling, type TreeSet } from './input.js';
import { api } from './library.js';
import { createProgressOptions, writeDiagnostic } from './terminal.js';

export const perTreeFlags: Flags = {
  perTree: {
    ...createBooleanFlag('A result for each tree, as a posterior sample needs'),
    libraryNames: ['forEachTree', 'combineEstimates'],
  },
};

export interface Analysis<Result> {
  call: PerTreeCall;
  loadOptions(data: Data): FlagValues | Promise<FlagValues>;
  createTables(result: Result): Tables;
  /** Replaces `createTables` for a single result. */
  createReport?(result: Result, data: Data): Report | Promise<Report>;
  /** Returns tables that summarize the trees, and the names of those to print by default. */
  createSummaryTables?(results: PerTreeResults<Result>): Tables;
}

const maxListedTrees = 20;

const summaryTableNames: unknown[] = ['spread', 'combined', 'models', 'left-out-counts'];

export const isPerTree = (values: FlagValues) => Boolean(values.perTree) || summaryTableNames.includes(values.table);

/** Returns one warning for each code, with the number of items (`noun`) that have it. */
export function countWarnings(warningLists: Warning[][], noun: string): Warning[] {
  const entries = warningLists.flatMap((warnings, index) => warnings.map((warning) => ({ ...warning, index })));
  return [...Map.groupBy(entries, ({ code }) => code)].map(([code, group]) => ({
    code,
    message: `${new Set(group.map(({ index }) => index)).size} of ${warningLists.length} ${noun}, such as: ${group[0]?.message}`,
  }));
}

const listRowWarnings = ({ result, error }: TreeRow) =>
  error ? [{ ...error, message: `No result. ${error.message}` }] : getWarnings(result);

/** Splits a path such as `rows[yule].standardErrors.lambda` into a model and a column of the per-tree table. */
function parseSummaryPath(path: string) {
  const [, model, field = ''] = /^(?:rows\[(.*?)\]\.)?(.*)/.exec(path) ?? [];
  const value = field
    .replace(/^(parameters|derived|features)\./, '')
    .replace(/^standardErrors\.(.*)/, '$1.se')
    .replace(/^rateVariation\.nu/, 'nu')
    .replace(/^interval\[0\]/, 'lower')
    .replace(/^interval\[1\]/, 'upper');
  return { ...(model && { model }), value };
}

/** The median and the central 95% range over the trees of each of `columns`. */
function listSpreads(summary: PerTreeResults['summary'], columns: string[]): Row[] {
  const spreads = Object.entries(summary).map(([path, { median, range, count }]) => {
    return { ...parseSummaryPath(path), median, rangeLower: range[0], rangeUpper: range[1], trees: count };
  });
  return [...Map.groupBy(spreads, ({ model }) => model).values()].flatMap((group) =>
    columns.flatMap((column) => group.filter(({ value }) => value === column)),
  );
}

const listCombinedEstimates = ({ estimates }: CombinedEstimates, order: string[]): Row[] =>
  Object.entries(estimates)
    .sort(([a], [b]) => order.indexOf(a) - order.indexOf(b))
    .map(([parameter, { estimate, interval, betweenTreeShare }]) => {
      return { parameter, estimate, lower: interval[0], upper: interval[1], betweenTreeShare };
    });

/** Returns the estimates over a posterior sample, if the output includes them. They cost a profile of each tree. */
async function combineIfShown(
  trees: Tree[],
  call: PerTreeCall,
  options: FlagValues,
  values: FlagValues,
): Promise<{ combined?: CombinedEstimates; warnings: Warning[] }> {
  const isRequested = values.table === 'combined';
  const isShown = isRequested || ((values.json || isDefaultOutput(values)) && isTreeSample(trees));
  if (!isShown || (call !== 'fit' && call !== 'estimateBeta')) return { warnings: [] };
  const { curve: _curve, ...callOptions } = options;
  const level = values.level as number | undefined;
  try {
    const combined = await api.combineEstimates(trees, call, {
      ...callOptions,
      level,
      ...createProgressOptions('Intervals'),
    });
    return { combined, warnings: combined.warnings };
  } catch (error) {
    if (isRequested) throw error;
    return { warnings: [createIntervalWarning(error)] };
  }
}

export async function analyzeEachTree<Result>(
  set: TreeSet,
  values: FlagValues,
  analysis: Analysis<Result>,
): Promise<Report> {
  const { trees, locations } = set;
  const options = await analysis.loadOptions(trees);
  const results = (await api.forEachTree(trees, analysis.call, {
    ...options,
    ...createProgressOptions('Trees'),
  })) as PerTreeResults<Result>;
  const { rows } = results;
  const failure = rows.every(({ error }) => error) && rows[0]?.error;
  if (failure) throw new CladenceError(failure.code, `Every tree failed. The first: ${failure.message}`);
  const { combined, warnings } = await combineIfShown(trees, analysis.call, options, values);

  const stackTable = (table: string) => () =>
    rows.flatMap(({ index, name, result, error }) => {
      const treeRows = result ? (analysis.createTables(result).byName[table]?.() ?? []) : [{}];
      return treeRows.map((row) => Object.assign({}, locations[index], { name }, row, { error: error?.message }));
    });
  const example = analysis.createTables(rows.find(({ result }) => result)?.result as Result);
  const names = Object.keys(example.byName);
  const [firstName = ''] = names;
  const listFirstColumns = () => listColumns(stackTable(firstName)());
  const summaryTables = analysis.createSummaryTables?.(results);
  const byName = {
    ...Object.fromEntries(names.map((name) => [name, stackTable(name)])),
    ...summaryTables?.byName,
    ...(combined && { combined: () => listCombinedEstimates(combined, listFirstColumns()) }),
    spread() {
      writeDiagnostic('rangeLower to rangeUpper holds the central 95% of the trees, and is not a confidence interval');
      return listSpreads(results.summary, listFirstColumns());
    },
  };

  // Trees from one file each, with different tips, are not a sample of one quantity.
  const hasSpread = locations.some(({ tree }) => tree > 1);
  const summaries = summaryTables?.defaults ?? (combined ? ['combined'] : hasSpread ? ['spread'] : []);
  const listing = example.perTreeDefault ?? firstName;
  const isListed = rows.length <= maxListedTrees || !(combined || hasSpread);
  const hint = isListed ? undefined : `--table ${listing} or --csv lists the ${rows.length} trees`;
  return {
    getResult: () => ({ ...results, rows: rows.map((row) => ({ ...locations[row.index], ...row })), combined }),
    tables: { byName, defaults: isListed ? [listing, ...summaries] : summaries, hint },
    warnings: [...countWarnings(rows.map(listRowWarnings), 'trees'), ...warnings],
  };
}

/** Runs `analysis` on all the trees together, or on each with `--per-tree`. */
export async function analyzePooledOrEach<Result extends object>(
  files: string[],
  values: FlagValues,
  analysis: Analysis<Result>,
): Promise<Report> {
  if (isPerTree(values)) {
    requireAtMostOne({ ...values, perTree: true }, 'branchingTimes', 'perTree');
    return analyzeEachTree(await readTreeSet(files, values), values, analysis);
  }
  const data = await readData(files, values);
  const options = { ...(await analysis.loadOptions(data)), ...createProgressOptions('Working') };
  const result = (await (api[analysis.call] as (data: Data, options: object) => Promise<unknown>)(
    data,
    options,
  )) as Result;
  reportPooling(data);
  return analysis.createReport?.(result, data) ?? createReport(result, analysis.createTables(result));
}
