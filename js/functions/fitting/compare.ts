import * as v from 'valibot';
import { CladenceError, type Failure } from '../../errors.js';
import { settingDescriptions } from '../../generated/models.js';
import type { Data, Hypothesis, ModelChoice, ModelName, ModelSettings, Pooling, Sampling } from '../../models.js';
import { requireComparable } from '../../options/comparable.js';
import {
  encodeData,
  encodeModel,
  modelEntries,
  modelName,
  poolingEntries,
  settingEntries,
} from '../../options/model.js';
import {
  type Control,
  createCallbackSchema,
  createOptionsSchema,
  createStrictSchema,
  nonNegative,
  parseOptions,
} from '../../options/parse.js';
import { sampling } from '../../options/sampling.js';
import { callCore, callCoreInChunks, type Plan } from '../../runtime/plan.js';
import { type Candidate, listCandidates } from './candidates.js';
import { type CoreFit, completeFit, describeModels, type ModelRequest } from './fit.js';
import {
  type ComparedFit,
  type Comparison,
  type Criterion,
  criterion,
  type LeftOutModel,
  rankFits,
  tooSmallForAicc,
  type UnrankedFit,
} from './ranking.js';

/** Settings given here apply to each model that takes them. */
export interface CompareOptions extends Omit<ModelSettings, 'sampling'>, Pooling, Control {
  /** Up to 1,000 names, or models with settings of their own. @default every model that the settings and the tree allow */
  models?: readonly (ModelName | ModelChoice)[] | undefined;
  /** With several schemes, each model is fitted under each. @default complete */
  sampling?: Sampling | readonly Sampling[] | undefined;
  /** What the rows are ranked by. @default 'aicc' */
  criterion?: Criterion | undefined;
  /**
   * The ranking counts the branches and node ages below this length, and ignores where they fall within it. `'auto'`
   * is the lower quartile of the internal branches; 0 ranks by the plain likelihoods.
   * @default 'auto'
   */
  resolution?: 'auto' | number | undefined;
  /** Gets the table so far, each time a fit ends. */
  onRows?: ((rows: ComparedFit[]) => void) | undefined;
}

interface RowResult {
  fit: CoreFit | null;
  /** Equal for models that have the same likelihood. */
  identity: string;
  hypothesis: Hypothesis;
  unresolvedSupport: number;
  failure: Failure | null;
}

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    findResolution: CoreCall<Omit<ModelRequest, 'model'>, number>;
    fitRow: CoreCall<ModelRequest & { resolution: number }, RowResult>;
  }
}

const maxListLength = 1000;

const createListSchema = <Item extends v.GenericSchema>(item: Item) =>
  v.pipe(
    v.array(item),
    v.minLength(1, 'must not be empty'),
    v.maxLength(maxListLength, `must have at most ${maxListLength} entries`),
  );

const compareOptions = createOptionsSchema({
  ...settingEntries,
  ...poolingEntries,
  models: v.optional(
    createListSchema(v.lazy((entry) => (typeof entry === 'string' ? modelName : createStrictSchema(modelEntries)))),
  ),
  sampling: v.optional(v.lazy((value) => (Array.isArray(value) ? createListSchema(sampling) : sampling))),
  criterion,
  resolution: v.optional(v.union([v.literal('auto'), nonNegative], "must be 'auto', or a length of 0 or more"), 'auto'),
  onRows: createCallbackSchema<ComparedFit[]>(),
});

/** The options that name a left-out model, without a trait or a covariate, which may be large. */
function identifyModel(choice: ModelChoice): Omit<LeftOutModel, keyof Failure> {
  const names = ['fixed', ...settingDescriptions.filter(({ kind }) => kind === 'integer').map(({ name }) => name)];
  const settings = Object.entries(choice).filter(([name, value]) => names.includes(name) && value !== undefined);
  return { ...Object.fromEntries(settings), model: choice.model, sampling: choice.sampling ?? { scheme: 'complete' } };
}

/** Merges equivalent models, and separates those that failed. A candidate with no result yet is skipped. */
function collectResults(candidates: Candidate[], results: Map<Candidate, RowResult>, criterion: Criterion) {
  const fits = new Map<string, UnrankedFit>();
  const leftOut: LeftOutModel[] = [];
  for (const candidate of candidates) {
    const { choice } = candidate;
    const result = results.get(candidate);
    const failure = candidate.failure ?? (result?.fit?.[criterion] === null ? tooSmallForAicc : result?.failure);
    if (failure) leftOut.push({ ...identifyModel(choice), ...failure });
    if (failure || !result?.fit) continue;
    const key = JSON.stringify([result.identity, choice.sampling ?? { scheme: 'complete' }]);
    const known = fits.get(key);
    if (known && known.model !== choice.model) known.equivalent.push(choice.model);
    if (known) continue;
    fits.set(key, {
      ...completeFit(choice, result.fit),
      hypothesis: result.hypothesis,
      unresolvedSupport: result.unresolvedSupport,
      equivalent: [],
    });
  }
  return { ...rankFits([...fits.values()], criterion), leftOut };
}

/** Fits several models, across families and sampling schemes, and ranks them in one table. */
export function* compareModels(data: Data, options?: CompareOptions): Plan<Comparison> {
  const { criterion, resolution: given, onRows, independent, ...request } = parseOptions(compareOptions, options);
  const input = encodeData(data, independent);
  const descriptions = yield* describeModels();
  const candidates = (yield* listCandidates(input, request, descriptions)).map((candidate) => ({
    ...candidate,
    choice: { ...candidate.choice, independent },
  }));
  const warnings = requireComparable(candidates.map(({ choice }) => choice));
  const resolution =
    given === 'auto' ? yield* callCore('findResolution', { data: input, scheme: { stemAge: request.stemAge } }) : given;

  // Constant rates give a first table at once. The costly models come next, so that no worker ends alone on one.
  const getPriority = ({ choice }: Candidate) => {
    const description = descriptions.find(({ model }) => model === choice.model);
    return description?.hypothesis === 'constant' ? 0 : description?.isCostly ? 1 : 2;
  };
  const fitted = candidates.filter(({ failure }) => !failure).sort((a, b) => getPriority(a) - getPriority(b));
  const results = new Map<Candidate, RowResult>();
  yield* callCoreInChunks(
    'fitRow',
    fitted.length,
    (index) => ({ data: input, ...encodeModel((fitted[index] as Candidate).choice), resolution }),
    {
      largestChunk: 1,
      onChunk(result, index) {
        results.set(fitted[index] as Candidate, result);
        if (result.fit) onRows?.(collectResults(candidates, results, criterion).rows);
      },
    },
  );
  const table = collectResults(candidates, results, criterion);
  // The last model requires least of a tree, so its reason is the one to address first.
  const reason = table.leftOut.findLast(({ code }) => code !== 'invalid-option') ?? table.leftOut[0];
  if (table.rows.length === 0 && reason) throw new CladenceError(reason.code, reason.message);
  return { criterion, resolution, ...table, warnings };
}
