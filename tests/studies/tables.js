// Prints the studies' results as Markdown, a row at a time.
import { computeStandardError, mean } from '../support/models.js';

export const printRow = (...cells) => console.log(`| ${cells.join(' | ')} |`);

export function printHeader(...titles) {
  console.log();
  printRow(...titles);
  printRow(...titles.map(() => '---'));
}

export const formatPercent = (outcomes) => (100 * mean(outcomes.map(Number))).toFixed(1);

export const formatMeanWithError = (values, digits) =>
  `${mean(values).toFixed(digits)} ± ${computeStandardError(values).toFixed(digits)}`;
