import type { Data, Fit } from '../../entries/shared.js';
import { testLikelihoodRatio } from '../../functions/index.js';
import { describeFit } from '../../functions/plain.js';
import { createOptionError } from '../../options/parse.js';
import { type Command, getWarnings, prefixWarnings } from '../command.js';
import {
  describeModel,
  fitFlags,
  poolingFlags,
  readDataAndFit,
  readSavedFit,
  savedFitFlags,
  wrapListParameters,
} from '../fits.js';
import { createListFlag, createTextFlag, type FlagValues, pickValues, requireAtMostOne } from '../flags.js';
import { dataFlags, reportPooling } from '../input.js';
import { api } from '../library.js';
import { createReplicateFlags, defaultReplicateCount, listReplicates, partFlags, runStudy } from '../replicates.js';
import { omitForeignSettings, settingFlags } from '../settings.js';
import { parseParameters } from '../values.js';
import { conditionOnFlags } from './resampling.js';

const testFlags = { ...createReplicateFlags(defaultReplicateCount), ...conditionOnFlags };

/** Fits the null model, with the sampling and those settings of `alternative` that it takes. */
async function fitNullModel(data: Data, alternative: Fit, values: FlagValues): Promise<Fit> {
  const [nearestNested] = (await describeModel(alternative.model)).nestedModels;
  const model = values.null ?? (values.nullFixed ? alternative.model : nearestNested);
  if (!model)
    throw createOptionError(`No model is nested in ${alternative.model}. Give --null, --null-fixed or --null-fit.`);
  const inherited = pickValues({ ...alternative }, { ...settingFlags, ...poolingFlags });
  const fixed = { ...(model === alternative.model && alternative.fixed), ...(values.nullFixed as object) };
  const options = {
    model,
    ...omitForeignSettings(inherited, await describeModel(model)),
    ...(Object.keys(fixed).length > 0 && { fixed }),
  };
  return api.fit(data, (await wrapListParameters(options, 'fixed')) as never);
}

export const ratioTestCommand: Command = {
  description: 'Test a model against a simpler one, by simulating the likelihood ratio',
  example: 'tree.nwk --model birth-death --null yule --replicates 1000 --seed 1',
  libraryNames: ['testLikelihoodRatio'],
  options: {
    null: createTextFlag('NAME', 'The null model (default: the nearest model nested in --model)'),
    nullFixed: createListFlag(
      'NAME=VALUE',
      parseParameters,
      'Hold parameters of the null, which is then --model by default',
    ),
    nullFit: createTextFlag('FILE', 'Take the null from the output of fit --json'),
    ...testFlags,
    ...partFlags,
    ...savedFitFlags,
    ...fitFlags,
  },
  input: dataFlags,
  tableNames: ['test', 'replicates'],
  async run(files, values) {
    for (const key of ['null', 'nullFixed']) requireAtMostOne(values, 'nullFit', key);
    const savedNull = 'nullFit' in values ? await readSavedFit(values.nullFit as string) : undefined;
    const { data, fit: alternativeFit } = await readDataAndFit(files, values);
    const nullFit = savedNull ?? (await fitNullModel(data, alternativeFit, values));
    const test = await runStudy(
      testLikelihoodRatio(data, nullFit, alternativeFit, pickValues(values, testFlags)),
      values,
    );
    reportPooling(data);

    const { statistic, pValue, pValueIsUpperBound, replicates, conditionOn, failures, seed } = test;
    const row = {
      null: describeFit(nullFit),
      alternative: describeFit(alternativeFit),
      nullLogLikelihood: nullFit.logLikelihood,
      alternativeLogLikelihood: alternativeFit.logLikelihood,
      ...{ statistic, pValue, pValueIsUpperBound, replicates: replicates.length, conditionOn },
    };
    const byName = {
      test: () => [row],
      replicates: () => listReplicates([['statistic', replicates]], values, failures),
    };
    const warnings = [nullFit, alternativeFit].flatMap((fit) => prefixWarnings(describeFit(fit), getWarnings(fit)));
    if (nullFit.parameterCount > alternativeFit.parameterCount)
      warnings.push({
        code: 'reversed-test',
        message: 'The null has more parameters than the alternative. Check their order.',
      });
    return {
      getResult: () => ({ ...test, nullFit, alternativeFit }),
      tables: { byName, defaults: ['test'] },
      warnings: [...warnings, ...test.warnings],
      seed,
    };
  },
};
