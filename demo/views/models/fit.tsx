import { flattenParameters, type Profile, type Warning } from 'cladence';
import type { ComponentChildren } from 'preact';
import { findModel } from '../../analysis/catalog.js';
import { formatModelTitle, getLabelsByName, listQuantities, type Quantity } from '../../analysis/fits.js';
import { profileKind } from '../../analysis/kinds/checks.js';
import { useAutomaticRun } from '../../components/automatic-run.js';
import { Card, RunButton, Warnings } from '../../components/card.js';
import { quantityColumn } from '../../components/quantity-column.js';
import { type Column, Table } from '../../components/table.js';
import { formatList, formatNumber, formatSegments } from '../../format.js';
import { proposeSimulation } from '../simulate/options.js';
import type { FitContext } from './fit-context.js';
import { FitFigures } from './fit-figures.js';
import { useParameterDescriptions } from './settings.js';

export const useQuantities = ({ fit }: Pick<FitContext, 'fit'>) => listQuantities(fit, useParameterDescriptions(fit));

interface EstimatesProps extends FitContext {
  tableTitle: string;
  quantities: Quantity[];
  profile: Profile | undefined;
  isPending: boolean;
}

function EstimatesTable({ fit, title, tableTitle, quantities, profile, isPending }: EstimatesProps) {
  const standardErrors = flattenParameters(fit.standardErrors);
  const formatSet = ({ name }: Quantity) => profile?.segments[name] && formatSegments(profile.segments[name]);
  const columns: Column<Quantity>[] = [
    quantityColumn,
    { name: 'Estimate', getValue: ({ estimate }) => estimate },
    { name: 'Lower 95%', csvOnly: true, getValue: ({ name }) => profile?.intervals[name]?.[0] },
    { name: 'Upper 95%', csvOnly: true, getValue: ({ name }) => profile?.intervals[name]?.[1] },
    {
      name: '95% interval',
      term: 'profile-interval',
      getValue: formatSet,
      render: (quantity) => (
        <span class="wraps">
          {formatSet(quantity) ?? (isPending ? <span class="quiet">computing…</span> : formatNumber(null))}
        </span>
      ),
    },
    {
      name: 'Standard error',
      term: 'standard-error',
      hideOnPhone: true,
      csvOnly: quantities.every(({ isDerived }) => isDerived),
      getValue: ({ name }) => standardErrors[name],
    },
    { name: 'Meaning', csvOnly: true, getValue: ({ meaning }) => meaning },
  ];
  return (
    <Table
      title={tableTitle}
      subject={title}
      columns={columns}
      rows={quantities}
      note="Rates and times are in the unit of the branch lengths."
    />
  );
}

export function RawParameters({ children }: { children: ComponentChildren }) {
  return (
    <details>
      <summary>Raw Coxian parameters</summary>
      <p class="quiet">
        Quite different values can give nearly the same waiting times, so do not interpret them one by one.
      </p>
      {children}
    </details>
  );
}

const convergenceWarning = {
  code: 'not-converged',
  message: 'The optimizer did not converge, so the maximum may be higher.',
};

export function FitCard(context: FitContext) {
  const { analysis, fit, rows, title, inputs } = context;
  // Choosing a row is not choosing to report it, so only the best row's intervals are reported by default.
  const profileState = useAutomaticRun(analysis, { kind: profileKind, inputs, options: {}, reported: fit === rows[0] });
  const profile = profileState.run?.result;
  const quantities = useQuantities(context);
  const [rawQuantities, mainQuantities] = [true, false].map((isRaw) =>
    quantities.filter((quantity) => quantity.isRaw === isRaw),
  ) as [Quantity[], Quantity[]];
  const equivalents = fit.equivalent.map((model) => formatModelTitle({ model }));
  const fitWarnings = fit.converged || fit.warnings.length > 0 ? fit.warnings : [convergenceWarning];
  const warnings = [...fitWarnings, ...(profile?.warnings ?? [])];
  // A raw parameter on its bound does not affect what is interpreted.
  const isAboutRaw = ({ code, message }: Warning) =>
    code === 'on-bound' &&
    rawQuantities.length > 0 &&
    !mainQuantities.some(({ name }) => message.split(/\W/).includes(name));
  const labels = getLabelsByName(quantities);
  const tableProps = { ...context, profile, isPending: profileState.isPending };
  // Sampling by clade cannot be simulated.
  const simulateButton = !fit.cladeSampling && (
    <button type="button" class="small" onClick={() => proposeSimulation(fit, analysis.dataset)}>
      Simulate from this fit
    </button>
  );
  return (
    <Card title="Estimates" subject={title} actions={simulateButton}>
      <p>
        {findModel(fit.model)?.description}{' '}
        {equivalents.length > 0 && `Here it is the same model as ${formatList(equivalents)}.`}
      </p>
      <EstimatesTable {...tableProps} tableTitle="Estimates" quantities={mainQuantities} />
      {!profileState.isPending && <RunButton label="Compute the intervals" state={profileState} />}
      <Warnings warnings={warnings.filter((warning) => !isAboutRaw(warning))} labels={labels} />
      {rawQuantities.length > 0 && (
        <RawParameters>
          <EstimatesTable {...tableProps} tableTitle="Raw parameters" quantities={rawQuantities} />
          <Warnings warnings={warnings.filter(isAboutRaw)} labels={labels} />
        </RawParameters>
      )}
      <FitFigures {...context} />
    </Card>
  );
}
