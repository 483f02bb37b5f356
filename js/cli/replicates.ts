// Runs seeded replicates: all at once, as a part to save, or from saved parts. A part holds the core's raw results, and
// joining passes them to the plan of the whole study, so every summary is exactly that of a single run.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import manifest from '../../package.json' with { type: 'json' };
import type { FailedReplicate } from '../entries/shared.js';
import { createOptionError } from '../options/parse.js';
import type { Batch, Plan } from '../runtime/plan.js';
import { seedFlags } from './command.js';
import { requireWritable, withLocation } from './files.js';
import { createNumberFlag, createTextFlag, type FlagValues, requireAtMostOne } from './flags.js';
import type { Row } from './formats.js';
import { runPlan } from './library.js';
import { createProgressOptions } from './terminal.js';

export const rangeFlags = {
  ...seedFlags,
  first: createNumberFlag('N', 'Number of the first replicate, from 0, to run a study in parts'),
};

export const createReplicateFlags = (defaultCount: number) => ({
  replicates: createNumberFlag('N', `Trees to simulate (default ${defaultCount})`),
  ...rangeFlags,
});

export const partFlags = {
  savePart: createTextFlag('FILE', 'Also save these replicates, as one part of a study'),
  join: createTextFlag('DIRECTORY', 'Take the replicates from the parts saved in this directory'),
};

export const defaultReplicateCount = 1000;

/** Returns a row for each value of each series, ordered by replicate. */
export function listReplicates(
  series: [string, number[]][],
  values: FlagValues,
  failures: FailedReplicate[] = [],
): Row[] {
  const { first = 0, replicates = defaultReplicateCount } = values as Record<string, number | undefined>;
  const failedNumbers = new Set(failures.map(({ replicate }) => replicate));
  const allNumbers = Array.from({ length: replicates }, (_, index) => first + index);
  const numberings = [allNumbers, allNumbers.filter((replicate) => !failedNumbers.has(replicate))];
  const rows = series.flatMap(([name, results]) => {
    // If a value is undefined in replicates that did not fail, the result does not identify the remaining ones.
    const numbers = numberings.find(({ length }) => length === results.length);
    return results.map((value, index) => ({ replicate: numbers?.[index], name, value }));
  });
  return rows.sort((a, b) => (a.replicate ?? -1) - (b.replicate ?? -1));
}

interface Part {
  /** Everything that a replicate depends on, besides its number. */
  study: string;
  first: number;
  count: number;
  chunks: { first: number; result: unknown }[];
}

/** Returns an empty part if `batch` consists of replicates. */
function createPart(batch: Batch): Part | undefined {
  const { name, input } = batch.job(0, batch.total);
  const { replicates, ...request } = Object(input) as { replicates?: { seed: number; first: number } };
  if (!replicates) return undefined;
  const study = JSON.stringify([manifest.version, name, replicates.seed, request]);
  return { study, first: replicates.first, count: batch.total, chunks: [] };
}

/** Returns `plan` with its batch of replicates replaced by the batches of `replace`. */
function* replaceReplicates<Result>(
  plan: Plan<Result>,
  replace: (batch: Batch, part: Part) => Iterable<Batch>,
): Plan<Result> {
  let step = plan.next();
  for (; !step.done; step = plan.next()) {
    const part = createPart(step.value);
    yield* part ? replace(step.value, part) : [step.value];
  }
  return step.value;
}

function readPart(file: string): Part {
  const bytes = readFileSync(file);
  try {
    return deserialize(bytes);
  } catch {
    throw createOptionError('This is not a whole file from --save-part. Remove it, or run that part again.');
  }
}

async function readParts(directory: string) {
  const parts: (Part & { file: string })[] = [];
  for (const name of await withLocation(directory, () => readdirSync(directory))) {
    const file = join(directory, name);
    if (!name.startsWith('.')) parts.push({ file, ...(await withLocation(file, () => readPart(file))) });
  }
  return parts.sort((a, b) => a.first - b.first);
}

async function createJoinPlan<Result>(plan: Plan<Result>, directory: string): Promise<Plan<Result>> {
  const parts = await readParts(directory);
  return replaceReplicates(plan, (batch, whole) => {
    const end = whole.first + whole.count;
    let next = whole.first;
    const createGapError = (gapEnd: number) =>
      createOptionError(`No part in "${directory}" holds replicates ${next} to ${gapEnd - 1}.`);
    for (const { file, study, first, count, chunks } of parts) {
      if (study !== whole.study)
        throw createOptionError(`"${file}" was run with other data, options, seed or version.`);
      if (first < whole.first || first + count > end) {
        throw createOptionError(
          `"${file}" goes beyond replicates ${whole.first} to ${end - 1}. Give the study's --replicates.`,
        );
      }
      if (first < next) throw createOptionError(`"${file}" repeats replicate ${first} of another part.`);
      if (first > next) throw createGapError(first);
      for (const chunk of chunks) batch.receive(chunk.result, first - whole.first + chunk.first);
      next += count;
    }
    if (next < end) throw createGapError(end);
    return [];
  });
}

async function createSavePlan<Result>(plan: Plan<Result>, file: string): Promise<Plan<Result>> {
  await requireWritable(file);
  return replaceReplicates(plan, function* (batch, part) {
    yield {
      ...batch,
      receive(result, first) {
        part.chunks.push({ first, result });
        batch.receive(result, first);
      },
    };
    writeFileSync(file, serialize(part));
  });
}

/** Runs a plan that has replicates, with `--save-part` or `--join` if either is given. */
export async function runStudy<Result>(plan: Plan<Result>, values: FlagValues): Promise<Result> {
  requireAtMostOne(values, 'savePart', 'join');
  const { savePart, join } = values as Record<string, string | undefined>;
  const study =
    join !== undefined ? createJoinPlan(plan, join) : savePart !== undefined ? createSavePlan(plan, savePart) : plan;
  return runPlan(await study, createProgressOptions('Replicates'));
}
