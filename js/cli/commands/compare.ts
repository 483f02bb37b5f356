import type { Comparison, ModelChoice, ModelDescription, PerTreeResults } from '../../entries/shared.js';
import { describeFit } from '../../functions/plain.js';
import { type Command, createReport, formatWarningCodes, prefixWarnings, type Tables } from '../command.js';
import { orderParameters, poolingFlags } from '../fits.js';
import { createListFlag, createTextFlag, type FlagValues, pickValues } from '../flags.js';
import { formatAssignments, formatCell } from '../formats.js';
import { dataFlags, listTrees } from '../input.js';
import { api } from '../library.js';
import { analyzePooledOrEach, perTreeFlags } from '../per-tree.js';
import { listUnusedSettings, loadSettings, settingFlags } from '../settings.js';
import { formatSampling, parseNumber, splitList } from '../values.js';
import { createFitRow } from './fit.js';

export const rankingFlags = {
  criterion: createTextFlag('NAME', 'aicc (default), aic or bic'),
  resolution: {
    ...createTextFlag('LENGTH', 'Ignore detail below this length: auto (default), or 0 for the plain likelihoods'),
    parse: (text: string) => (text === 'auto' ? text : parseNumber(text)),
  },
};

/** Returns a warning for each setting that none of the `--models` takes. */
export function checkSettingsOfModels(values: FlagValues, descriptions: ModelDescription[]) {
  if (!Array.isArray(values.models)) return [];
  const names = values.models.map((entry) => entry?.model ?? entry);
  return listUnusedSettings(
    values,
    descriptions.filter(({ model }) => names.includes(model)),
  );
}

/** The sampling has its own column. */
const getLabel = (fit: ModelChoice) => describeFit({ ...fit, sampling: undefined });

function createComparisonTables(comparison: Comparison, descriptions: ModelDescription[]): Tables {
  const { rows, hypotheses, leftOut, criterion, resolution } = comparison;
  const findModel = (fit: ModelChoice) => descriptions.find(({ model }) => model === fit.model);
  const byName = {
    fits: () =>
      rows.map((fit) => {
        const { model, delta, weight, hypothesis, unresolvedSupport } = fit;
        const ranking = { model, delta, weight, label: getLabel(fit), hypothesis, unresolvedSupport, resolution };
        return { ...ranking, ...createFitRow(fit, findModel(fit)) };
      }),
    ranking: () =>
      rows.map((fit) => ({
        model: [getLabel(fit), ...fit.equivalent].join(' = '),
        hypothesis: fit.hypothesis,
        sampling: formatSampling(fit.sampling),
        k: fit.parameterCount,
        logLikelihood: fit.logLikelihood,
        unresolvedSupport: fit.unresolvedSupport,
        [criterion]: fit[criterion],
        delta: fit.delta,
        weight: fit.weight,
        warnings: formatWarningCodes(fit.warnings),
        parameters: formatAssignments(Object.fromEntries(orderParameters(fit.parameters, findModel(fit)))),
      })),
    hypotheses: () =>
      hypotheses.map(({ hypothesis, row, delta, weight }) => {
        return { hypothesis, bestModel: describeFit(rows[row] as ModelChoice), delta, weight };
      }),
    'left-out': () =>
      leftOut.map((row) => ({ leftOut: getLabel(row), sampling: formatSampling(row.sampling), message: row.message })),
  };
  const hasUnresolvedSupport = rows.some(({ unresolvedSupport }) => unresolvedSupport > 0);
  const hint = `delta is from ${criterion} + 2 * unresolvedSupport, at --resolution ${formatCell(resolution)}`;
  return {
    byName,
    defaults: ['ranking', ...(hypotheses.length > 1 ? ['hypotheses'] : []), 'left-out'],
    perTreeDefault: 'ranking',
    hint: hasUnresolvedSupport ? hint : undefined,
  };
}

function createTallyTables({ models = [], leftOut = [], summary }: PerTreeResults<Comparison>): Tables {
  const byName = {
    models: () =>
      models.map(({ name, hypothesis, treeCount, bestShare }) => {
        const getMedian = (field: string) => summary[`rows[${name}].${field}`]?.median;
        const medians = { medianDelta: getMedian('delta'), medianWeight: getMedian('weight') };
        return { model: name, hypothesis, trees: treeCount, bestShare, ...medians };
      }),
    'left-out-counts': () =>
      leftOut.map(({ name, treeCount, message }) => ({ leftOut: name, trees: treeCount, message })),
  };
  return { byName, defaults: Object.keys(byName) };
}

export const compareCommand: Command = {
  description: 'Fit several models, and rank them and their hypotheses',
  example: 'tree.nwk --models yule,birth-death --sampling count:376,diversified:376',
  libraryNames: ['compareModels'],
  options: {
    models: createListFlag('NAME', splitList, 'Default: every model that suits the tree'),
    ...rankingFlags,
    ...settingFlags,
    ...poolingFlags,
  },
  input: { ...dataFlags, ...perTreeFlags },
  tableNames: ['fits', 'ranking', 'hypotheses', 'left-out', 'models', 'left-out-counts', 'spread'],
  async run(files, values) {
    const descriptions = await api.describeModels();
    const createTables = (comparison: Comparison) => createComparisonTables(comparison, descriptions);
    const report = await analyzePooledOrEach<Comparison>(files, values, {
      call: 'compareModels',
      loadOptions: (data) => loadSettings(pickValues(values, this.options), listTrees(data)),
      createTables,
      createSummaryTables: createTallyTables,
      createReport(comparison) {
        // The table has only the codes, and the best model is the one that will be reported.
        const bestWarnings = comparison.rows.slice(0, 1).flatMap((fit) => prefixWarnings(getLabel(fit), fit.warnings));
        return {
          ...createReport(comparison, createTables(comparison)),
          warnings: [...comparison.warnings, ...bestWarnings],
        };
      },
    });
    return { ...report, warnings: [...checkSettingsOfModels(values, descriptions), ...report.warnings] };
  },
};
