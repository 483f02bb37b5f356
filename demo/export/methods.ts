import { describeThinning, hasTreeWeights, isPerTree, listEditDescriptions } from '../analysis/dataset.js';
import { getRunKind, sortRuns } from '../analysis/kinds/index.js';
import { describeSimulation } from '../analysis/kinds/simulation.js';
import type { Analysis, Dataset } from '../analysis/types.js';
import { formatCount, formatList, joinText, removeDuplicates } from '../format.js';

function describeDataset(dataset: Dataset): string[] {
  const { source, trees, summary } = dataset;
  const edits = listEditDescriptions(dataset);
  const weighting = hasTreeWeights(trees) ? ', and weighted as in the file' : '';
  const treatment = isPerTree(dataset) ? `analysed one by one${weighting}` : 'pooled as independent trees';
  return [
    source.kind === 'simulation'
      ? describeSimulation(source.options)
      : `We read ${source.name}${source.treesInFile > 1 ? ` (${describeThinning(source)})` : ''}.`,
    edits.length > 0 ? `We ${formatList(edits)}.` : '',
    trees.length > 1
      ? `The ${formatCount(trees.length, 'tree')} were ${treatment}.`
      : `The tree analysed had ${formatCount(summary.tips, 'tip')}.`,
  ];
}

/** Shortens a reference of the form "Etienne RS, Morlon H, Lambert A (2014). …" to "Etienne et al. 2014". */
export function formatShortCitation(reference: string): string {
  const [, authors = reference, year] = reference.match(/^(.*?) \((\d{4}[a-z]?)\)/) ?? [];
  const surnames = authors.split(', ').map((author) => author.replace(/ [\p{Lu}-]+$/u, ''));
  return joinText([surnames.length > 2 ? `${surnames[0]} et al.` : formatList(surnames), year]);
}

export const listReportedRuns = ({ runs }: Analysis) => sortRuns(runs.filter(({ reported }) => reported));

/** Returns a paragraph on the data and the reported runs, and the references that it cites. */
export function createMethods(analysis: Analysis): { paragraph: string; references: string[] } {
  const references = new Set<string>();
  const cite = (...cited: string[]) => {
    for (const reference of cited) references.add(reference);
    return cited.length > 0 ? `(${removeDuplicates(cited.map(formatShortCitation)).join('; ')})` : '';
  };
  const sentences = [
    ...(analysis.dataset ? describeDataset(analysis.dataset) : []),
    ...listReportedRuns(analysis).map((run) => getRunKind(run.kind).describe(run, { analysis, cite })),
    `All analyses used Cladence ${formatList(analysis.software)}.`,
  ];
  // A simulation whose trees are being analysed is both the source and a run.
  return {
    paragraph: joinText(removeDuplicates(sentences)),
    references: [...references].sort(new Intl.Collator('en').compare),
  };
}
