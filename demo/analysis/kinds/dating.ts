import type { Calibration, Dating, DatingOptions } from 'cladence';
import * as v from 'valibot';
import { formatCount, formatNames, formatPercent, joinText } from '../../format.js';
import { formatTreeSubject } from '../inputs.js';
import { describeRooting } from './corrtest.js';
import type { RunKind, RunOfKind } from './kind.js';
import { index, interval, number, numbers, object, tree, warnings } from './schemas.js';

const relTimeReference =
  'Tamura K, Tao Q, Kumar S (2018). Theoretical foundation of the RelTime method for estimating divergence times from variable evolutionary rates. Molecular Biology and Evolution 35: 1770–1782.';

const maxDescribedCalibrationCount = 8;

/** Such as "6 to 8" or "at least 6". */
export function formatBounds({ min, max }: Pick<Calibration, 'min' | 'max'>): string {
  if (!max) return `at least ${min}`;
  if (!min) return `at most ${max}`;
  return min === max ? `exactly ${min}` : `${min} to ${max}`;
}

function describeCalibrations(calibrations: readonly Calibration[]): string {
  if (calibrations.length === 0) return 'With no calibration, ages are relative to that of the root.';
  const phrases = calibrations.map(
    (entry) =>
      `${joinText([entry.name, `the common ancestor of ${formatNames(entry.tips)}`], ', ')}, ${formatBounds(entry)}`,
  );
  const list = phrases.length > maxDescribedCalibrationCount ? '' : `: ${phrases.join('; ')}`;
  return `We used ${formatCount(calibrations.length, 'calibration')} as hard bounds on age${list}.`;
}

export const datingKind: RunKind<DatingOptions, Dating> = {
  name: 'dating',
  call: 'dateTree',
  title: 'Dating',
  resultSchema: object({
    tree,
    ages: numbers,
    intervals: v.array(interval),
    rates: numbers,
    calibratedNodes: v.array(index),
    level: number,
    seed: number,
    warnings,
  }),
  describe({ inputs, options, result }, { analysis, cite }) {
    const { calibrations = [], replicates = 399, sites } = options;
    const subject = formatTreeSubject(analysis, inputs);
    const alignment = sites ? `, for an alignment of ${formatCount(sites, 'site')}` : '';
    return joinText([
      `Node ages${subject ? ` of ${subject}` : ''} were estimated by RelTime ${cite(relTimeReference)}${describeRooting(options)}.`,
      describeCalibrations(calibrations),
      `The ${formatPercent(result.level)} intervals of ages came from ${formatCount(replicates, 'simulated dating')}${alignment} (seed ${result.seed}).`,
    ]);
  },
};

export type DatingRun = RunOfKind<typeof datingKind>;
