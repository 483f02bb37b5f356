// The calibrations are kept as the text of a table, so that they can be typed, loaded or chosen on the tree.

import { type Calibration, extractCalibrations, readTable } from 'cladence';
import { csvFormatRows } from 'd3-dsv';
import { formatNameLines } from '../../analysis/outgroup.js';

const header = ['tip1', 'tip2', 'min', 'max', 'name'];
const numberCellPattern = /,\s*[\d.]+\s*(,|$)/;

/** Quotes a name that `readTable` would take for a missing value. */
const formatTipName = (name: string) => (/^(\?|NA|NaN|N\/A|n\/a)$/.test(name) ? `'${name}'` : formatNameLines([name]));

export function formatCalibrations(calibrations: readonly Calibration[]): string {
  if (calibrations.length === 0) return '';
  const rows = calibrations.map(({ tips, min, max, name }) => {
    const [firstTip = '', ...otherTips] = tips.map(formatTipName);
    return [firstTip, otherTips.join(', '), String(min ?? ''), String(max ?? ''), name ?? ''];
  });
  return csvFormatRows([header, ...rows]);
}

export const readCalibrations = async (source: string | Uint8Array) => extractCalibrations(await readTable(source));

/** Typed text may omit the header, if its cells are separated by commas. */
export async function parseCalibrations(text: string): Promise<Calibration[]> {
  const lines = text.trim().split('\n');
  const [firstLine = ''] = lines;
  if (firstLine === '' || (lines.length === 1 && firstLine === header.join())) return [];
  return readCalibrations(numberCellPattern.test(firstLine) ? `${header}\n${text}` : text);
}
