import { type CorrTestOptions, parseNames } from 'cladence';
import { formatNames } from '../format.js';

/** Names an outgroup that is given as a list or as the text of one. */
export function formatOutgroup(outgroup: NonNullable<CorrTestOptions['outgroup']>): string {
  if (typeof outgroup !== 'string') return formatNames(outgroup);
  // A MEGA groups file also lists the ingroup.
  const lines = outgroup.split(/\r?\n/).filter((line) => /=\s*outgroup\s*$/i.test(line));
  return formatNames(lines.length > 0 ? lines.map((line) => line.replace(/\s*=[^=]*$/, '')) : parseNames(outgroup));
}

/** Quotes each name that `parseNames` would otherwise split or skip. */
export const formatNameLines = (names: readonly string[]) =>
  names.map((name) => (/^[^#'"‘’“”,;=\t]*$/.test(name) ? name : `'${name.replaceAll("'", "''")}'`)).join('\n');
