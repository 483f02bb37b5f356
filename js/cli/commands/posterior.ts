import { writeFile } from 'node:fs/promises';
import * as v from 'valibot';
import type { MarginalLikelihoodComparison, ModelDescription, Posterior } from '../../entries/shared.js';
import { compareMarginalLikelihoods, describeFit, formatTraceLog } from '../../functions/plain.js';
import { createOptionError, seed } from '../../options/parse.js';
import { type Command, prefixWarnings, seedFlags, type Tables } from '../command.js';
import { requireWritable, withLocation } from '../files.js';
import { describeModel, fixedFlags, modelFlags, poolingFlags, requireModel, wrapListParameters } from '../fits.js';
import {
  createListFlag,
  createNumberFlag,
  createTextFlag,
  type FlagValues,
  pickValues,
  requireAtMostOne,
} from '../flags.js';
import type { Row } from '../formats.js';
import { dataFlags, listTrees, readData, reportPooling } from '../input.js';
import { api } from '../library.js';
import { listUnusedSettings, loadSettings, omitForeignSettings, settingFlags } from '../settings.js';
import { createProgressOptions, writeDiagnostic } from '../terminal.js';
import { parsePriors, priorSyntax, splitList } from '../values.js';

const samplerFlags = {
  priors: createListFlag('NAME=PRIOR', parsePriors, `${priorSyntax} (default: weak, on the tree's time scale)`),
  samples: createNumberFlag('N', 'Effective sample size to reach (default 2000)'),
  maxEvaluations: createNumberFlag('N', 'Evaluations of the likelihood at which to stop (default 1000000)'),
  level: createNumberFlag('P', 'Probability of each credible interval (default 0.95)'),
  ...seedFlags,
  ...settingFlags,
  ...fixedFlags,
  ...poolingFlags,
};

/** Returns the options of each of `models`: the settings, priors and fixed values that apply to it. */
async function distributeOptions(options: FlagValues, models: ModelDescription[]): Promise<FlagValues[]> {
  const results: FlagValues[] = models.map((model) => ({ model: model.model, ...omitForeignSettings(options, model) }));
  for (const key of ['priors', 'fixed'].filter((name) => name in options)) {
    const entries = Object.entries(options[key] as object);
    const unusedLabels = new Set(entries.map(([label]) => label));
    for (const result of results) {
      const [description] = await api.describeModels({
        model: result.model,
        ...pickValues(result, settingFlags),
      } as never);
      const ownEntries = entries.filter(([label]) =>
        description?.parameters.some(({ name }) => name === label.split('[')[0]),
      );
      for (const [label] of ownEntries) unusedLabels.delete(label);
      result[key] = Object.fromEntries(ownEntries);
    }
    const [unused] = unusedLabels;
    if (unused) throw createOptionError(`--${key}: "${unused}" is not a parameter of any of the models.`);
  }
  return results;
}

const getLabel = (posterior: Posterior) => describeFit({ ...posterior, sampling: undefined });

function createPosteriorTables(posteriors: Posterior[], comparison: MarginalLikelihoodComparison): Tables {
  const stackRows = (listRows: (posterior: Posterior) => Row[]) => () =>
    posteriors.flatMap((posterior) => listRows(posterior).map((row) => ({ model: getLabel(posterior), ...row })));
  const byName = {
    parameters: stackRows(({ parameters, priors }) =>
      Object.entries(parameters).map(
        ([parameter, { mean, median, sd, interval, effectiveSampleSize, priorOverlap }]) => {
          const prior = Object.values(priors[parameter] ?? {}).join(':');
          return {
            parameter,
            mean,
            median,
            sd,
            lower: interval[0],
            upper: interval[1],
            effectiveSampleSize,
            priorOverlap,
            prior,
          };
        },
      ),
    ),
    models: () =>
      comparison.rows.map(({ index, logMarginalLikelihood, logBayesFactor, error, probability }) => {
        const posterior = posteriors[index] as Posterior;
        return {
          model: getLabel(posterior),
          logMarginalLikelihood,
          'logMarginalLikelihood.se': posterior.logMarginalLikelihoodError,
          ...(posteriors.length > 1 && { logBayesFactor, 'logBayesFactor.se': error, probability }),
          converged: posterior.converged,
        };
      }),
    draws: stackRows(({ draws, logLikelihoods, treeIndices }) =>
      logLikelihoods.map((logLikelihood, draw) => ({
        draw,
        ...(treeIndices && { treeIndex: treeIndices[draw] }),
        logLikelihood,
        ...Object.fromEntries(Object.entries(draws).map(([label, column]) => [label, column[draw]])),
      })),
    ),
  };
  return { byName, defaults: ['parameters', 'models'] };
}

export const posteriorCommand: Command = {
  description: 'Sample the posterior of a model, or of several with their Bayes factors',
  example: 'tree.nwk --model birth-death --priors lambda=exponential:10 --log trace.log --seed 1',
  libraryNames: ['samplePosterior'],
  options: {
    ...modelFlags,
    models: createListFlag('NAME', splitList, 'Several models, to compare by Bayes factors'),
    log: createTextFlag('FILE', 'Also write the draws of one model as a log for Tracer'),
    ...samplerFlags,
  },
  input: dataFlags,
  tableNames: ['parameters', 'models', 'draws'],
  async run(files, values) {
    requireAtMostOne(values, 'model', 'models');
    requireAtMostOne(values, 'log', 'models');
    const isComparison = 'models' in values;
    if (!isComparison) await requireModel(values);
    const models = await Promise.all([values.models ?? values.model].flat().map(describeModel));
    const logFile = values.log as string | undefined;
    const data = await readData(files, values);
    if (logFile !== undefined) await requireWritable(logFile);
    // The seed is drawn here, so that one seed repeats a run of several models.
    const shared = {
      seed: v.getDefault(seed),
      ...(await loadSettings(pickValues(values, samplerFlags), listTrees(data))),
    };

    const posteriors: Posterior[] = [];
    for (const choice of isComparison
      ? await distributeOptions(shared, models)
      : [{ model: values.model, ...shared }]) {
      const options = {
        ...(await wrapListParameters(choice, 'fixed')),
        ...createProgressOptions(choice.model as string),
      };
      posteriors.push(await api.samplePosterior(data, options as never));
    }
    const comparison = compareMarginalLikelihoods(posteriors);
    const first = posteriors[0] as Posterior;
    if (logFile !== undefined) await withLocation(logFile, () => writeFile(logFile, formatTraceLog(first)));
    if (first.trees)
      writeDiagnostic(`the trees were taken as a posterior sample, of which ${first.trees.length} have draws`);
    else reportPooling(data);
    const modelWarnings = posteriors.flatMap((posterior) => prefixWarnings(getLabel(posterior), posterior.warnings));
    return {
      getResult: () => (isComparison ? { ...comparison, posteriors } : first),
      tables: createPosteriorTables(posteriors, comparison),
      warnings: isComparison ? [...listUnusedSettings(values, models), ...modelWarnings] : first.warnings,
      seed: shared.seed,
    };
  },
};
