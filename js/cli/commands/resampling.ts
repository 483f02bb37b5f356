import type { Adequacy, Bootstrap, Fit, ModelDescription, Posterior, Resampled } from '../../entries/shared.js';
import { bootstrap, testAdequacy } from '../../functions/index.js';
import { type Command, getWarnings, levelFlags, type Report, type Tables } from '../command.js';
import { describeModel, fitFlags, orderParameters, readDataAndFit, savedFitFlags, savedResultFlags } from '../fits.js';
import { createTextFlag, type FlagValues, pickValues } from '../flags.js';
import { dataFlags, reportPooling } from '../input.js';
import { createReplicateFlags, defaultReplicateCount, listReplicates, partFlags, runStudy } from '../replicates.js';

export const conditionOnFlags = {
  conditionOn: createTextFlag('NAME', 'What replicates share with the data: tips, age or both'),
};

const adequacyFlags = { ...createReplicateFlags(defaultReplicateCount), ...levelFlags };
const bootstrapFlags = { ...adequacyFlags, ...conditionOnFlags };

const createStudyReport = (
  result: Pick<Resampled, 'seed' | 'warnings'>,
  fit: Fit | Posterior,
  tables: Tables,
): Report => ({
  getResult: () => result,
  tables,
  warnings: [...getWarnings(fit), ...result.warnings],
  seed: result.seed,
});

function createBootstrapTables(result: Bootstrap, model: ModelDescription, values: FlagValues): Tables {
  const entries = [...orderParameters(result.parameters, model), ...Object.entries(result.derived)];
  // The library then gives each quantity's whole range, which a table would show as an interval.
  const hasIntervals = !result.warnings.some(({ code }) => code === 'too-few-replicates');
  const byName = {
    estimates: () =>
      entries.map(([parameter, { estimate, interval, standardError, bias, biasCorrected }]) => {
        const [lower, upper] = hasIntervals ? interval : [];
        return { parameter, estimate, lower, upper, standardError, bias, biasCorrected };
      }),
    replicates: () =>
      listReplicates(
        entries.map(([name, { replicates }]) => [name, replicates]),
        values,
        result.failures,
      ),
  };
  return { byName, defaults: ['estimates'] };
}

export const bootstrapCommand: Command = {
  description: 'Intervals and bias of a fit, by simulating and refitting',
  example: 'tree.nwk --model birth-death --replicates 1000 --seed 1',
  libraryNames: ['bootstrap'],
  options: { ...bootstrapFlags, ...partFlags, ...savedFitFlags, ...fitFlags },
  input: dataFlags,
  tableNames: ['estimates', 'replicates'],
  async run(files, values) {
    const { data, fit } = await readDataAndFit(files, values);
    const result = await runStudy(bootstrap(data, fit, pickValues(values, bootstrapFlags)), values);
    reportPooling(data);
    return createStudyReport(result, fit, createBootstrapTables(result, await describeModel(fit.model), values));
  },
};

function createAdequacyTables({ statistics, envelope, leftOut, failures }: Adequacy, values: FlagValues): Tables {
  const entries = Object.entries(statistics);
  const byName = {
    statistics: () =>
      entries.map(([statistic, { observed, pValue, conditionOn, pValueIsUpperBound, rejected }]) => {
        return { statistic, observed, pValue, conditionOn, pValueIsUpperBound, rejected };
      }),
    'left-out': () => leftOut.map(({ statistic, message }) => ({ leftOut: statistic, message })),
    envelope: () =>
      envelope?.ages.map((age, index) => {
        const { observed, lower, median, upper } = envelope;
        return { age, observed: observed[index], lower: lower[index], median: median[index], upper: upper[index] };
      }) ?? [],
    replicates: () =>
      listReplicates(
        entries.map(([name, { simulated }]) => [name, simulated]),
        values,
        failures,
      ),
  };
  return { byName, defaults: ['statistics', 'left-out'] };
}

export const adequacyCommand: Command = {
  description: 'Test whether trees simulated from a fit or a posterior look like the data',
  example: 'tree.nwk --model yule --replicates 1000 --seed 1',
  libraryNames: ['testAdequacy'],
  options: { ...adequacyFlags, ...partFlags, ...savedResultFlags, ...fitFlags },
  input: dataFlags,
  tableNames: ['statistics', 'left-out', 'envelope', 'replicates'],
  async run(files, values) {
    const { data, fit } = await readDataAndFit<Fit | Posterior>(files, values, true);
    const result = await runStudy(testAdequacy(data, fit, pickValues(values, adequacyFlags)), values);
    reportPooling(data);
    return createStudyReport(result, fit, createAdequacyTables(result, values));
  },
};
