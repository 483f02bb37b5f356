import type { Profile } from '../../entries/shared.js';
import { createOptionError } from '../../options/parse.js';
import { type Command, getWarnings, levelFlags, type Tables } from '../command.js';
import { describeModel, fitFlags, listEstimates, readDataAndFit, savedFitFlags } from '../fits.js';
import { createListFlag, createNumberFlag, pickValues } from '../flags.js';
import { dataFlags, reportPooling } from '../input.js';
import { api } from '../library.js';
import { createProgressOptions } from '../terminal.js';
import { splitList } from '../values.js';

const profileFlags = {
  parameters: createListFlag(
    'NAME',
    splitList,
    'Default: every free parameter and derived quantity. Two add a surface',
  ),
  ...levelFlags,
  points: createNumberFlag('N', 'Points along a curve, and along each side of a surface (default 21)'),
};

function createProfileTables(
  { intervals, segments, curves, surface }: Profile,
  allEstimates: [string, number][],
): Tables {
  const estimates = allEstimates.filter(([name]) => name in intervals);
  const names = estimates.map(([name]) => name);
  const byName: Tables['byName'] = {
    intervals: () =>
      estimates.map(([parameter, estimate]) => {
        const [lower, upper] = intervals[parameter] ?? [];
        return { parameter, estimate, lower, upper, segments: segments[parameter]?.length };
      }),
    segments: () =>
      names.flatMap((parameter) => (segments[parameter] ?? []).map(([lower, upper]) => ({ parameter, lower, upper }))),
    curves: () =>
      names.flatMap((parameter) => {
        const { values = [], logLikelihood = [] } = curves[parameter] ?? {};
        return values.map((value, index) => ({ parameter, value, logLikelihood: logLikelihood[index] }));
      }),
  };
  if (surface) {
    const [xName, yName] = surface.parameters;
    byName.surface = () =>
      surface.x.flatMap((x, i) =>
        surface.y.map((y, j) => ({ [xName]: x, [yName]: y, logLikelihood: surface.logLikelihood[i]?.[j] })),
      );
  }
  const hasGap = Object.values(segments).some(({ length }) => length > 1);
  return { byName, defaults: hasGap ? ['intervals', 'segments'] : ['intervals'] };
}

export const profileCommand: Command = {
  description: 'Profile-likelihood intervals of parameters and derived quantities',
  example: 'tree.nwk --model protracted --parameters meanDuration',
  libraryNames: ['profile'],
  options: { ...profileFlags, ...savedFitFlags, ...fitFlags },
  input: dataFlags,
  tableNames: ['intervals', 'segments', 'curves', 'surface'],
  async run(files, values) {
    if (values.table === 'surface' && (values.parameters as string[] | undefined)?.length !== 2)
      throw createOptionError('--table surface needs two --parameters.');
    const { data, fit } = await readDataAndFit(files, values);
    const profile = await api.profile(data, fit, {
      ...pickValues(values, profileFlags),
      ...createProgressOptions('Profiles'),
    });
    reportPooling(data);
    return {
      getResult: () => ({ ...profile, fit }),
      tables: createProfileTables(profile, listEstimates(fit, await describeModel(fit.model))),
      warnings: [...getWarnings(fit), ...profile.warnings],
    };
  },
};
