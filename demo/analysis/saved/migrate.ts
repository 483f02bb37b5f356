// Converts version 1 of the saved analysis, which has a fixed slot for each result, to version 2.
import type { Fit } from 'cladence';
import * as v from 'valibot';
import { allTrees, createFitInput, createPerTreeInputs, createTreeInput } from '../inputs.js';
import { getRunKind } from '../kinds/index.js';
import { createRecordSchema, index, interval, number, numbers, object, text } from '../kinds/schemas.js';
import type { Run, RunInput } from '../types.js';
import type { TreeCodec } from './json.js';
import { assertValid, createDamageError, edits, options, savedFormat } from './schema.js';

// These schemas cover what the migration reads. Its output is then validated as version 2.
const comparison = object({
  rows: v.array(object({ model: text, sampling: object({ scheme: text }), delta: number, weight: number })),
});
const profile = object({ options, result: object({ intervals: createRecordSchema(interval) }) });
const plainRun = object({ options, result: object({}) });
const checks = object({
  profile: v.optional(profile),
  surface: v.optional(profile),
  bootstrap: v.optional(plainRun),
  adequacy: v.optional(
    object({
      options,
      result: object({ statistics: createRecordSchema(object({ pValue: number, simulated: numbers })) }),
    }),
  ),
  ratioTest: v.optional(object({ options, result: object({ pValue: number, replicates: numbers }), nullRow: index })),
});

const version1Schema = object({
  source: object({}),
  edits,
  trees: text,
  results: object({
    beta: v.optional(plainRun),
    shapeByTree: v.optional(object({ beta: object({}), summary: object({}) })),
    comparison: v.optional(object({ options, result: comparison, checks: v.record(v.pipe(text, v.digits()), checks) })),
    comparisonByTree: v.optional(
      object({ options, result: object({ rows: v.array(object({ result: v.nullable(comparison) })) }) }),
    ),
    corrTest: v.optional(object({ options, result: object({ rates: numbers }), tree: index })),
    corrTestByTree: v.optional(plainRun),
  }),
  simulation: v.optional(object({ options, trees: text })),
});

/** Covers the models of release 0.1.0. */
function getHypothesis(model: string): string {
  if (model === 'protracted') return model;
  if (model === 'weibull' || model.startsWith('coxian')) return 'age';
  return ['exponential', 'yule', 'critical', 'birth-death'].includes(model) ? 'constant' : 'time';
}

/** Version 1 ranked by the whole likelihood, which is a `resolution` of 0. */
function migrateComparison(result: v.InferInput<typeof comparison>) {
  const rows = result.rows.map((row) => ({ ...row, hypothesis: getHypothesis(row.model), unresolvedSupport: 0 }));
  const leaders = [...Map.groupBy(rows, (row) => row.hypothesis).values()].flatMap((group) => group.slice(0, 1));
  const totalWeight = leaders.reduce((sum, { weight }) => sum + weight, 0);
  const hypotheses = leaders.map((row) => ({
    hypothesis: row.hypothesis,
    row: rows.indexOf(row),
    delta: row.delta,
    weight: row.weight / totalWeight,
  }));
  return { ...result, rows, hypotheses, resolution: 0 };
}

const mapValues = <Value, Mapped>(record: Record<string, Value>, map: (value: Value, key: string) => Mapped) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, map(value, key)]));

const significanceLevel = 0.05;

/** Adds the flags of a Monte Carlo test whose smallest possible P-value is `tailCount / (replicateCount + 1)`. */
function migrateTest<Test extends { pValue: number }>(test: Test, replicateCount: number, tailCount: number) {
  const minPValue = tailCount / (replicateCount + 1);
  const rejected = minPValue <= significanceLevel ? test.pValue <= significanceLevel : null;
  return { ...test, pValueIsUpperBound: test.pValue <= minPValue * (1 + 1e-9), rejected };
}

type AddRun = (kind: string, inputs: RunInput[], options: object, result: unknown) => number;

function migrateChecks(
  saved: v.InferInput<typeof checks>,
  getRow: (row: number) => RunInput,
  row: number,
  addRun: AddRun,
) {
  const inputs = [allTrees, getRow(row)];
  const { bootstrap, adequacy, ratioTest } = saved;
  for (const kind of ['profile', 'surface'] as const) {
    const run = saved[kind];
    if (run)
      addRun(kind, inputs, run.options, { ...run.result, segments: mapValues(run.result.intervals, (ends) => [ends]) });
  }
  if (bootstrap) addRun('bootstrap', inputs, bootstrap.options, bootstrap.result);
  if (adequacy) {
    const statistics = mapValues(adequacy.result.statistics, (test, name) =>
      migrateTest(test, test.simulated.length, name === 'branchLengths' ? 1 : 2),
    );
    addRun('adequacy', inputs, adequacy.options, { ...adequacy.result, statistics });
  }
  if (ratioTest) {
    const { rejected: _, ...result } = migrateTest(ratioTest.result, ratioTest.result.replicates.length, 1);
    addRun('ratioTest', [allTrees, getRow(ratioTest.nullRow), getRow(row)], ratioTest.options, result);
  }
}

export async function migrateVersion1(saved: unknown, codec: TreeCodec): Promise<unknown> {
  assertValid(version1Schema, saved);
  const runs: Run[] = [];
  const addRun: AddRun = (kind, inputs, runOptions, result) =>
    runs.push({
      id: runs.length + 1,
      kind,
      call: getRunKind(kind).call,
      inputs,
      options: runOptions,
      result,
      reported: true,
    });
  const { beta, shapeByTree, comparison: table, comparisonByTree, corrTest, corrTestByTree } = saved.results;
  if (beta) addRun('beta', [allTrees], beta.options, beta.result);
  if (shapeByTree) {
    addRun('perTreeBeta', createPerTreeInputs('estimateBeta'), {}, shapeByTree.beta);
    addRun('perTreeSummary', createPerTreeInputs('summarize'), {}, shapeByTree.summary);
  }
  if (table) {
    const runId = addRun(
      'comparison',
      [allTrees],
      { ...table.options, resolution: 0 },
      migrateComparison(table.result),
    );
    const getRow = (row: number) => {
      const fit = table.result.rows[row];
      if (!fit) throw createDamageError(`results.comparison.checks refers to the missing row ${row}`);
      return createFitInput(runId, fit as unknown as Fit);
    };
    for (const [row, rowChecks] of Object.entries(table.checks)) migrateChecks(rowChecks, getRow, Number(row), addRun);
  }
  if (comparisonByTree) {
    const rows = comparisonByTree.result.rows.map((row) => ({
      ...row,
      result: row.result && migrateComparison(row.result),
    }));
    const runOptions = { ...comparisonByTree.options, resolution: 0 };
    addRun('perTreeComparison', createPerTreeInputs('compareModels'), runOptions, { ...comparisonByTree.result, rows });
  }
  if (corrTest) {
    const result = { ...corrTest.result, rates: Float64Array.from(corrTest.result.rates) };
    addRun('corrTest', [createTreeInput(corrTest.tree)], corrTest.options, result);
  }
  if (corrTestByTree)
    addRun('perTreeCorrTest', createPerTreeInputs('corrTest'), corrTestByTree.options, corrTestByTree.result);
  if (saved.simulation) {
    const result = { trees: await codec.read(saved.simulation.trees), seed: saved.simulation.options.seed };
    addRun('simulation', [], saved.simulation.options, result);
  }
  const dataset = {
    source: { ...saved.source, priorEdits: saved.edits },
    originalTrees: await codec.read(saved.trees),
    edits: [],
    pooled: saved.pooled,
    shownIndex: saved.shown,
  };
  return { format: savedFormat, version: 2, software: saved.software, dataset, runs, drafts: {} };
}
