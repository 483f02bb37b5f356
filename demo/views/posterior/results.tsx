import { type Posterior, type PosteriorSummary, ratesThroughTime } from 'cladence';
import { useMemo } from 'preact/hooks';
import { findModel } from '../../analysis/catalog.js';
import type { Quantity } from '../../analysis/fits.js';
import { derivedMeanings, getLabelsByName } from '../../analysis/fits.js';
import { formatPrior, getMinEffectiveSize } from '../../analysis/kinds/posterior.js';
import {
  createCredibleBandChart,
  createPairChart,
  createPosteriorDensityChart,
  listParameterPairs,
  maxPlottedDrawCount,
  type RateSeries,
} from '../../charts/posterior.js';
import { Facts, Warnings } from '../../components/card.js';
import { Figure } from '../../components/figure.js';
import { quantityColumn } from '../../components/quantity-column.js';
import { type Column, Table } from '../../components/table.js';
import {
  formatCount,
  formatFixed,
  formatIdentifier,
  formatInteger,
  formatInterval,
  formatPercent,
} from '../../format.js';

const maxPairCount = 6;

type Row = PosteriorSummary & { name: string; label: string; meaning: string };

interface ResultsProps {
  posterior: Posterior;
  rows: Row[];
  subject: string;
}

const estimateColumns: Column<Row>[] = [
  quantityColumn,
  { name: 'Median', getValue: ({ median }) => median },
  { name: 'Lower 95%', csvOnly: true, getValue: ({ interval }) => interval[0] },
  { name: 'Upper 95%', csvOnly: true, getValue: ({ interval }) => interval[1] },
  {
    name: '95% credible interval',
    term: 'credible-interval',
    pageOnly: true,
    getValue: ({ interval }) => formatInterval(interval),
  },
  { name: 'Mean', hideOnPhone: true, getValue: ({ mean }) => mean },
  { name: 'SD', hideOnPhone: true, getValue: ({ sd }) => sd },
  {
    name: 'ESS',
    term: 'effective-sample-size',
    hideOnPhone: true,
    getValue: ({ effectiveSampleSize }) => effectiveSampleSize,
    render: ({ effectiveSampleSize }) => formatInteger(Math.floor(effectiveSampleSize)),
  },
];

function PriorTable({ posterior: { priors }, rows, subject }: ResultsProps) {
  const columns: Column<Row>[] = [
    { name: 'Parameter', isText: true, getValue: ({ label }) => label },
    { name: 'Prior', term: 'prior', isText: true, getValue: ({ name }) => priors[name] && formatPrior(priors[name]) },
    { name: '95% of the prior', hideOnPhone: true, getValue: ({ priorInterval }) => formatInterval(priorInterval) },
    {
      name: 'Overlap with the posterior',
      getValue: ({ priorOverlap }) => priorOverlap,
      render: ({ priorOverlap }) => formatPercent(Math.round(100 * priorOverlap) / 100),
    },
  ];
  return (
    <Table
      title="Priors"
      subject={subject}
      columns={columns}
      rows={rows.filter(({ isDerived }) => !isDerived)}
      note="Each prior is truncated to the values that its parameter can take."
    />
  );
}

function DensityFigures({ posterior: { densities }, rows, subject }: ResultsProps) {
  return (
    <div class="figures small">
      {rows.map(({ name, label }) => {
        const curves = densities[name];
        return (
          curves && (
            <Figure
              key={name}
              title={`Posterior of ${label}`}
              heading={label}
              subject={subject}
              small
              createChart={() => createPosteriorDensityChart(label, curves)}
              dependencies={[curves, label]}
            />
          )
        );
      })}
    </div>
  );
}

function PairFigures({ posterior, rows, subject }: ResultsProps) {
  const pairs = useMemo(() => listParameterPairs(posterior), [posterior]);
  if (pairs.length === 0) return null;
  const getLabel = (name: string) => rows.find((row) => row.name === name)?.label ?? name;
  const drawCount = Math.min(maxPlottedDrawCount, posterior.logLikelihoods.length);
  return (
    <>
      <p class="quiet">
        {pairs.length > maxPairCount
          ? `The ${maxPairCount} most strongly correlated of ${pairs.length} pairs of parameters`
          : 'Each pair of parameters'}
        , in {formatCount(drawCount, 'draw')}. A narrow ridge means that the tree determines only a combination of the
        two.
      </p>
      <div class="figures small">
        {pairs.slice(0, maxPairCount).map((pair) => {
          const [xLabel, yLabel] = [getLabel(pair.names[0]), getLabel(pair.names[1])];
          return (
            <Figure
              key={pair.names.join()}
              title={`${yLabel} against ${xLabel}`}
              subject={subject}
              note={`Rank correlation ${formatFixed(pair.correlation)}.`}
              small
              createChart={() => createPairChart(posterior, pair, [xLabel, yLabel])}
              dependencies={[pair, xLabel, yLabel]}
            />
          );
        })}
      </div>
    </>
  );
}

function BandFigures({ posterior, subject }: ResultsProps) {
  const rates = useMemo(() => ratesThroughTime(posterior, { points: 201 }), [posterior]);
  const renderFigure = (title: string, note: string, series: RateSeries[]) => (
    <Figure
      title={title}
      subject={subject}
      note={`Medians, with pointwise 95% credible bands. ${note}`}
      createChart={async () => createCredibleBandChart(await rates, series)}
      dependencies={[rates]}
    />
  );
  return (
    <div class="figures">
      {renderFigure('Posterior rates through time', 'They assume that this model is right.', [
        { rate: 'speciation', name: 'initiation' in posterior.draws ? 'Initiation' : 'Speciation', color: 'fit' },
        { rate: 'extinction', name: 'Extinction', color: 'second' },
      ])}
      {renderFigure('Posterior net and pulled rates', 'A tree of living species fixes only the pulled rate.', [
        { rate: 'netDiversification', name: 'Net diversification', color: 'third' },
        { rate: 'pulledSpeciation', name: 'Pulled speciation', color: 'faint' },
      ])}
    </div>
  );
}

export function PosteriorResults({
  posterior,
  quantities,
  subject,
}: Omit<ResultsProps, 'rows'> & { quantities: readonly Quantity[] }) {
  const rows = Object.entries(posterior.parameters).map(([name, summary]): Row => {
    // A fit omits a derived quantity that is infinite at its maximum.
    const { label = summary.isDerived ? formatIdentifier(name) : name, meaning = derivedMeanings[name] ?? '' } =
      quantities.find((quantity) => quantity.name === name) ?? {};
    return { ...summary, name, label, meaning };
  });
  const props = { posterior, rows, subject };
  const { converged, logMarginalLikelihood, logMarginalLikelihoodError, trees } = posterior;
  const family = findModel(posterior.model)?.family;
  const coverage = trees ? `, pooled over ${formatCount(trees.length, 'tree')}` : '';
  return (
    <>
      <Facts
        tiles
        facts={[
          ['Converged', converged ? 'yes' : 'no'],
          ['Smallest ESS', formatInteger(getMinEffectiveSize(posterior)), 'effective-sample-size'],
          [
            'Log marginal likelihood',
            `${formatFixed(logMarginalLikelihood, 3)} ± ${formatFixed(logMarginalLikelihoodError, 3)}`,
            'marginal-likelihood',
          ],
        ]}
      />
      <Warnings warnings={posterior.warnings} labels={getLabelsByName(rows)} />
      <Table
        title="Posterior estimates"
        subject={subject}
        columns={estimateColumns}
        rows={rows}
        note={`${formatCount(posterior.logLikelihoods.length, 'draw')}${coverage}; seed ${posterior.seed}.`}
      />
      <PriorTable {...props} />
      <DensityFigures {...props} />
      <PairFigures {...props} />
      {(family === 'dated' || family === 'diversity') && <BandFigures {...props} />}
    </>
  );
}
