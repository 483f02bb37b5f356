import { listSettings } from '../analysis/catalog.js';
import { formatIdentifier, getErrorMessage } from '../format.js';

/** The controls of the page that stand for the library's functions and options. */
const controlLabels = new Map(
  Object.entries({
    dropTips: 'Drop tips',
    dropExtinctTips: 'Drop extinct tips',
    dropOutgroup: 'Root on an outgroup',
    reroot: 'Root on an outgroup',
    makeUltrametric: 'Make ultrametric',
    extractClade: 'Analyse this clade',
    selectClade: 'Analyse this clade',
    forEachTree: 'Each on its own',
    combineEstimates: 'Each on its own',
    independent: 'Pooled',
    corrTest: 'CorrTest',
    compareModels: 'Fit the models',
    testAdequacy: 'Test adequacy',
    testLikelihoodRatio: 'Test the ratio',
    totalSpecies: 'Living species in the clade',
    criterion: 'Rank by',
    condition: 'Take as given',
    burnin: 'Burn-in',
    thin: 'Keep one tree in',
    dateTree: 'Date the tree',
    calibrations: 'Calibrations',
    sites: 'Sites in the alignment',
    min: 'Minimum age',
    max: 'Maximum age',
    groups: 'Groups',
    minTips: 'Fewest tips in a clade',
    fromStem: 'Start each clade at its stem',
    minCladeTips: 'Smallest clade to score',
  }),
);

/** Replaces each backticked name in a message of the library by the label that the page has for it. */
export function formatMessage(message: string): string {
  // The page computes profile intervals unasked, and has no `data` option, so the advice on both is dropped.
  return message
    .replace(/ (Use `profile`|Pass `data`)[^.]*\./, '')
    .replace(/`([a-z][\w.[\]-]*)`/gi, (_, path: string) => {
      const name = path.replace(/^(options|sampling)\./, '');
      const label = controlLabels.get(name) ?? listSettings().find((setting) => setting.name === name)?.label;
      return `“${label ?? (/^[a-z]+([A-Z][a-z]+)+$/.test(name) ? formatIdentifier(name) : name)}”`;
    });
}

/** The page's label of each parameter and derived quantity, by the library's name. */
export type QuantityLabels = Readonly<Record<string, string>>;

/** Replaces names such as `mu[1]` and `netDiversification` in `message`. A plain word is left as it is. */
export const insertLabels = (message: string, labels: QuantityLabels) =>
  message.replace(/\b[a-z]\w*\[\d+\]|\b[a-z]+[A-Z]\w*/g, (name) =>
    Object.hasOwn(labels, name) && labels[name] !== name ? `“${labels[name]}”` : name,
  );

export const formatError = (error: unknown) => formatMessage(getErrorMessage(error));
