import type { CladeEstimate, CladeRow, CladeSplit } from '../../entries/shared.js';
import { extractGroups, extractSpeciesTotals } from '../../functions/plain.js';
import { createOptionError } from '../../options/parse.js';
import { type Command, formatWarningCodes, levelFlags, type Tables } from '../command.js';
import { parseTableFile } from '../files.js';
import {
  createBooleanFlag,
  createListFlag,
  createNumberFlag,
  createTextFlag,
  type FlagValues,
  pickValues,
  requireAtMostOne,
  requireWith,
} from '../flags.js';
import { formatCell, type Row } from '../formats.js';
import { readTreeSet, requireOneTree, treeFlags } from '../input.js';
import { api } from '../library.js';
import { countWarnings } from '../per-tree.js';
import { createDeclaredFlags, loadSettings, observationFlags } from '../settings.js';
import { createProgressOptions, writeDiagnostic } from '../terminal.js';
import { splitList } from '../values.js';
import { checkSettingsOfModels, rankingFlags } from './compare.js';

const defaultMinTips = 10;

const splitFlags = {
  age: createNumberFlag('AGE', 'Cut the tree at this age'),
  genus: createBooleanFlag('Cut it by the first word of each tip label'),
  minTips: createNumberFlag('N', `Skip smaller clades (default ${defaultMinTips})`),
};

const tableFlags = {
  groups: createTextFlag('FILE', 'Cut it by a table of tip names and groups'),
  groupsColumn: createTextFlag('NAME', 'Its column, if the table has several'),
  totals: {
    ...createTextFlag('FILE', 'A table of clade names and numbers of species (default: every clade is complete)'),
    libraryNames: ['totalSpecies'],
  },
  totalsColumn: createTextFlag('NAME', 'Its column, if the table has several'),
};

// A sampled fraction by clade names tips that only one of the clades has.
const fittingFlags = {
  scheme: createTextFlag('NAME', 'How the tips were chosen from --totals: uniform (default), count or diversified'),
  models: createListFlag('NAME', splitList, 'Default: birth-death'),
  quantities: createListFlag(
    'NAME',
    splitList,
    'Parameters and derived quantities that get an interval (default: all)',
  ),
  ...levelFlags,
  fromStem: createBooleanFlag('Start each clade from its stem'),
  condition: observationFlags.condition,
  ...rankingFlags,
  ...createDeclaredFlags('clades'),
};

/** Reads the table that the flag `key` names, with the column that the flag `${key}Column` names. */
function readTableFlag(values: FlagValues, key: string, extract: typeof extractGroups | typeof extractSpeciesTotals) {
  const columnKey = `${key}Column`;
  requireWith(values, columnKey, key);
  const column = values[columnKey] as string | undefined;
  return key in values
    ? parseTableFile(values[key] as string, (table) => extract(table, { column }), columnKey)
    : undefined;
}

function formatEstimate([name, { estimate, interval }]: [string, CladeEstimate]): string {
  const format = (value: number) => formatCell(Number(value.toPrecision(3))).replace(/(\.\d*?[1-9])0+$/, '$1');
  return `${name}=${format(estimate)}${interval ? ` [${interval.map(format).join(', ')}]` : ''}`;
}

function createCladeTables(rows: CladeRow[], { skipped }: CladeSplit): Tables {
  const identify = ({ clade, tipCount, totalSpecies, crownAge, stemAge, modelLabel, fit }: CladeRow): Row => {
    return {
      clade,
      tips: tipCount,
      totalSpecies,
      crownAge,
      stemAge,
      model: modelLabel,
      delta: fit?.delta,
      weight: fit?.weight,
    };
  };
  const diagnose = ({ warnings, error }: CladeRow): Row => ({
    warnings: formatWarningCodes(warnings),
    error: error?.message,
  });
  const byName = {
    fits: () =>
      rows.map((row) => {
        const { parameterCount, logLikelihood, unresolvedSupport, aic, aicc, bic } = row.fit ?? {};
        const cells = Object.entries(row.estimates).flatMap(([name, { estimate, interval }]) => [
          [name, estimate],
          [`${name}.lower`, interval?.[0]],
          [`${name}.upper`, interval?.[1]],
        ]);
        const scores = { parameterCount, logLikelihood, unresolvedSupport, aic, aicc, bic };
        return { ...identify(row), ...scores, ...diagnose(row), ...Object.fromEntries(cells) };
      }),
    overview: () =>
      rows.map((row) => ({
        ...identify(row),
        ...diagnose(row),
        estimates: Object.entries(row.estimates).map(formatEstimate).join(' '),
      })),
    estimates: () =>
      rows.flatMap((row) =>
        Object.entries(row.estimates).map(([parameter, { estimate, interval }]) => {
          return {
            ...identify(row),
            parameter,
            estimate,
            lower: interval?.[0],
            upper: interval?.[1],
            warnings: formatWarningCodes(row.warnings),
          };
        }),
      ),
    skipped: () =>
      skipped.map(({ name, tipCount, code, reason }) => ({ clade: name, tips: tipCount, code, message: reason })),
  };
  return { byName, defaults: ['overview'] };
}

function describeSkipped({ skipped }: CladeSplit): string {
  const countSkipped = (expected: string) => skipped.filter(({ code }) => code === expected).length;
  return `skipped ${countSkipped('too-few-tips')} below --min-tips and ${countSkipped('not-monophyletic')} that are not monophyletic`;
}

export const cladesCommand: Command = {
  description: 'Cut a large tree into clades, and fit the same models to each',
  example: 'tree.nwk --genus --min-tips 20 --totals species.csv --models birth-death,protracted --csv',
  libraryNames: ['splitClades', 'fitClades'],
  options: { ...splitFlags, ...tableFlags, ...fittingFlags },
  input: treeFlags,
  tableNames: ['fits', 'overview', 'estimates', 'skipped'],
  async run(files, values) {
    const cutKeys = ['age', 'genus', 'groups'];
    requireAtMostOne(values, ...cutKeys);
    if (!cutKeys.some((key) => key in values))
      throw createOptionError('Give --age, --genus or --groups, to cut the tree.');
    const groups = await readTableFlag(values, 'groups', extractGroups);
    const totalSpecies = await readTableFlag(values, 'totals', extractSpeciesTotals);
    const tree = requireOneTree(await readTreeSet(files, values));
    const split = await api.splitClades(tree, {
      minTips: defaultMinTips,
      ...pickValues(values, splitFlags),
      groups,
    } as never);
    const { clades, skipped } = split;
    if (values.table === 'skipped')
      return { getResult: () => ({ skipped }), tables: createCladeTables([], split), warnings: split.warnings };
    if (clades.length === 0) throw createOptionError(`No clade is left: ${describeSkipped(split)}.`);

    const options = { ...(await loadSettings(pickValues(values, fittingFlags), [tree])), totalSpecies };
    const { level, rows, ...fits } = await api.fitClades(clades, {
      ...options,
      ...createProgressOptions('Clades'),
    } as never);
    if (skipped.length > 0)
      writeDiagnostic(`kept ${clades.length} clades; ${describeSkipped(split)}; see --table skipped`);
    const warnings = [...split.warnings, ...fits.warnings];
    return {
      getResult: () => ({ level, rows, skipped, warnings }),
      tables: createCladeTables(rows, split),
      warnings: [
        ...checkSettingsOfModels({ models: ['birth-death'], ...values }, await api.describeModels()),
        ...warnings,
        ...countWarnings(
          rows.map((row) => row.warnings),
          'fits',
        ),
      ],
    };
  },
};
