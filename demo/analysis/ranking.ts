import { type Comparison, type Criterion, rankModels } from 'cladence';
import { yieldToEventLoop } from '../scheduling.js';
import { runJob } from './jobs.js';
import type { ComparisonRun, PerTreeComparisonRun } from './kinds/comparison.js';
import { storeRun } from './runs.js';

async function rankEachTree({ rows, summary }: PerTreeComparisonRun['result'], criterion: Criterion) {
  const rankedRows = [];
  for (const [index, row] of rows.entries()) {
    if (index % 50 === 49) await yieldToEventLoop();
    rankedRows.push({ ...row, result: row.result && (await rankModels(row.result, { criterion })) });
  }
  const isRankIndependent = ([path]: [string, unknown]) => !/\.(delta|weight|row)$/.test(path);
  return { rows: rankedRows, summary: Object.fromEntries(Object.entries(summary).filter(isRankIndependent)) };
}

/** Ranks the fits of `run` by `criterion` without refitting. The run keeps its id, and so its checks. */
export function startRanking(run: ComparisonRun | PerTreeComparisonRun, criterion: Criterion) {
  return runJob<Comparison | PerTreeComparisonRun['result']>({
    label: 'Ranking',
    execute: async () =>
      'summary' in run.result ? rankEachTree(run.result, criterion) : rankModels(run.result, { criterion }),
    commit: (result) => storeRun({ ...run, options: { ...run.options, criterion }, result }),
  });
}
