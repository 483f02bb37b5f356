import type { Data, Fit, ModelDescription, Profile } from '../../entries/shared.js';
import {
  type Command,
  createIntervalWarning,
  formatWarningCodes,
  levelFlags,
  type Report,
  type Tables,
} from '../command.js';
import { describeModel, fitFlags, listEstimates, loadFitOptions, orderParameters, requireModel } from '../fits.js';
import type { FlagValues } from '../flags.js';
import type { Row } from '../formats.js';
import { dataFlags } from '../input.js';
import { api } from '../library.js';
import { analyzePooledOrEach, perTreeFlags } from '../per-tree.js';
import { createProgressOptions } from '../terminal.js';
import { formatSampling } from '../values.js';

type Intervals = Profile['intervals'];

function createScoreRow(fit: Fit): Row {
  const { model, sampling, condition, tips, parameterCount, logLikelihood, aic, aicc, bic, converged } = fit;
  const scores = { tips, parameterCount, logLikelihood, aic, aicc, bic, converged };
  return { model, sampling: formatSampling(sampling), condition, ...scores };
}

export function createFitRow(fit: Fit, model: ModelDescription | undefined): Row {
  const errors = orderParameters(fit.standardErrors, model).map(([name, error]) => [`${name}.se`, error]);
  const estimates = Object.fromEntries([...orderParameters(fit.parameters, model), ...errors]);
  return { ...createScoreRow(fit), warnings: formatWarningCodes(fit.warnings), ...estimates, ...fit.derived };
}

export function createFitTables(fit: Fit, model: ModelDescription, intervals: Intervals = {}): Tables {
  const intervalCells = Object.entries(intervals).flatMap(([name, [lower, upper]]) => [
    [`${name}.lower`, lower],
    [`${name}.upper`, upper],
  ]);
  const errors = new Map(orderParameters(fit.standardErrors, model));
  const byName = {
    fit: () => [{ ...createFitRow(fit, model), ...Object.fromEntries(intervalCells) }],
    scores: () => [createScoreRow(fit)],
    estimates: () =>
      listEstimates(fit, model).map(([parameter, estimate]) => {
        const [lower, upper] = intervals[parameter] ?? [];
        return {
          parameter,
          estimate,
          standardError: errors.get(parameter),
          ...(intervalCells.length > 0 && { lower, upper }),
        };
      }),
  };
  return { byName, defaults: ['scores', 'estimates'] };
}

/** A derived quantity has no standard error, so a table that shows one also shows its profile interval. */
async function profileDerived(
  fit: Fit,
  data: Data,
  values: FlagValues,
): Promise<Pick<Profile, 'intervals' | 'warnings'>> {
  const parameters = Object.keys(fit.derived);
  const isShown = !values.json && values.table !== 'scores';
  if (!isShown || parameters.length === 0 || fit.parameterCount === 0) return { intervals: {}, warnings: [] };
  const level = values.level as number | undefined;
  try {
    return await api.profile(data, fit, { parameters, level, points: 3, ...createProgressOptions('Intervals') });
  } catch (error) {
    return { intervals: {}, warnings: [createIntervalWarning(error)] };
  }
}

export const fitCommand: Command = {
  description: 'Fit one model by maximum likelihood',
  example: 'tree.nwk --model birth-death --sampling uniform:0.8',
  libraryNames: ['fit'],
  options: { ...fitFlags, ...levelFlags },
  input: { ...dataFlags, ...perTreeFlags },
  tableNames: ['fit', 'scores', 'estimates', 'combined', 'spread'],
  async run(files, values) {
    await requireModel(values);
    const model = await describeModel(values.model);
    return analyzePooledOrEach<Fit>(files, values, {
      call: 'fit',
      loadOptions: (data) => loadFitOptions(values, data),
      createTables: (fit) => createFitTables(fit, model),
      async createReport(fit, data): Promise<Report> {
        const { intervals, warnings } = await profileDerived(fit, data, values);
        const tables = createFitTables(fit, model, intervals);
        return { getResult: () => fit, tables, warnings: [...fit.warnings, ...warnings] };
      },
    });
  },
};
