import { compareMarginalLikelihoods, type MarginalLikelihoodRow } from 'cladence';
import { formatModelTitle } from '../../analysis/fits.js';
import type { PosteriorRun } from '../../analysis/kinds/posterior.js';
import { Card, Warnings } from '../../components/card.js';
import { useAsyncValue } from '../../components/hooks.js';
import { type Column, Table } from '../../components/table.js';
import { formatFixed } from '../../format.js';

type NumberField = Exclude<keyof MarginalLikelihoodRow, 'model'>;

const createNumberColumn = (name: string, field: NumberField, decimalCount: number): Column<MarginalLikelihoodRow> => ({
  name,
  getValue: (row) => row[field],
  render: (row) => formatFixed(row[field], decimalCount),
});

const numberColumns: Column<MarginalLikelihoodRow>[] = [
  {
    ...createNumberColumn('Log marginal likelihood', 'logMarginalLikelihood', 2),
    term: 'marginal-likelihood',
    hideOnPhone: true,
  },
  { ...createNumberColumn('Log Bayes factor', 'logBayesFactor', 2), term: 'bayes-factor' },
  { ...createNumberColumn('Monte Carlo error', 'error', 3), hideOnPhone: true },
  createNumberColumn('Probability', 'probability', 3),
];

/** Renders nothing for fewer than two `runs`. */
export function BayesFactorCard({ runs }: { runs: readonly PosteriorRun[] }) {
  const posteriors = runs.map(({ result }) => result);
  const key = posteriors.map(({ logMarginalLikelihood }) => logMarginalLikelihood).join();
  const { value, error } = useAsyncValue(() => compareMarginalLikelihoods(posteriors), [key]);
  if (runs.length < 2) return null;
  const hasMixedSampling = new Set(posteriors.map(({ sampling }) => sampling.scheme)).size > 1;
  const titles = posteriors.map(
    (posterior) => formatModelTitle(posterior) + (hasMixedSampling ? `, ${posterior.sampling.scheme} sampling` : ''),
  );
  // The library names a posterior by its index in the list.
  const insertTitles = (message: string) =>
    message.replace(/posteriors\[(\d+)\](?: \([\w-]+\))?/g, (_, index) => `“${titles[Number(index)]}”`);
  return (
    <Card title="Bayes factors">
      {!value && <p aria-busy={!error}>{insertTitles(error ?? '')}</p>}
      {value && (
        <>
          <Warnings warnings={value.warnings.map(({ code, message }) => ({ code, message: insertTitles(message) }))} />
          <Table
            title="Bayes factors"
            columns={[{ name: 'Model', isText: true, getValue: ({ index }) => titles[index] }, ...numberColumns]}
            rows={value.rows}
            note="Natural logarithms, against the best of the models sampled; probabilities take these as equally probable beforehand. Bayes factors depend on the priors. Unlike the ranking of the fits, they do not discount support from the shortest branches."
          />
        </>
      )}
    </Card>
  );
}
