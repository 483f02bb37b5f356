import { ratesThroughTime } from 'cladence';
import { useEffect, useMemo } from 'preact/hooks';
import { findModel } from '../../analysis/catalog.js';
import {
  createDurationChart,
  createExpectedLineageChart,
  createHazardChart,
  createSurvivalChart,
  hasObservableWaitingTimes,
} from '../../charts/fit.js';
import { computeLifeTable } from '../../charts/life-table.js';
import { createCovariateChart, createPulledRateChart, createRatesChart } from '../../charts/rates.js';
import { Figure } from '../../components/figure.js';
import { useAsyncValue } from '../../components/hooks.js';
import { formatMessage } from '../../components/messages.js';
import { joinText } from '../../format.js';
import type { FitContext } from './fit-context.js';

function WaitingTimeFigures({
  analysis: {
    dataset: { trees },
  },
  fit,
  title,
}: FitContext) {
  const table = useMemo(() => computeLifeTable(trees), [trees]);
  const shared = { subject: title, dependencies: [fit.parameters, table] };
  const isObservable = hasObservableWaitingTimes(fit);
  return (
    <>
      <Figure
        {...shared}
        title="Hazard by age"
        note={isObservable ? 'Dots are splits per unit of time at risk, in classes of age.' : ''}
        createChart={async () => createHazardChart(fit, await table)}
      />
      {isObservable && (
        <Figure
          {...shared}
          title="Branch lengths against the fit"
          note="A branch that ends in a tip is right-censored."
          createChart={async () => createSurvivalChart(fit, await table)}
        />
      )}
    </>
  );
}

/** Returns a signal that aborts when the component unmounts or `dependencies` change. */
function useAbortSignal(dependencies: unknown[]): AbortSignal {
  const controller = useMemo(() => new AbortController(), dependencies);
  useEffect(() => () => controller.abort(), [controller]);
  return controller.signal;
}

/** The limit of `ratesThroughTime` for a profile band. */
const maxProfiledParameterCount = 20;

function RateFigures({
  analysis: {
    dataset: { trees },
  },
  fit,
  title,
}: FitContext) {
  const dependencies = [fit.parameters, trees];
  const signal = useAbortSignal(dependencies);
  const isProfiled = findModel(fit.model)?.family === 'dated' && fit.parameterCount <= maxProfiledParameterCount;
  const request = useMemo(
    () => ratesThroughTime(fit, { points: isProfiled ? 401 : 101, data: isProfiled ? trees : undefined, signal }),
    dependencies,
  );
  const { value: rates } = useAsyncValue(() => request, [request]);
  const bandNote =
    (rates?.bands.speciation ?? rates?.bands.extinction) &&
    `Bands are pointwise 95% intervals from the ${isProfiled ? 'profile likelihood' : 'standard errors'}, if the model is right.`;
  const note = joinText([
    bandNote,
    ...(rates?.warnings ?? []).map(({ message }) => formatMessage(message)),
    'A tree of living species fixes only the pulled rate. Other histories fit it equally well.',
  ]);
  const shared = { subject: title, dependencies: [request] };
  return (
    <>
      <Figure
        {...shared}
        title="Rates through time"
        note={note}
        createChart={async () => createRatesChart(fit, await request)}
      />
      {fit.covariate && (
        <Figure
          {...shared}
          title="Covariate through time"
          note={fit.smoothing ? 'After smoothing, as the model uses it.' : ''}
          createChart={async () => createCovariateChart(await request)}
        />
      )}
    </>
  );
}

function PulledRateFigure({
  analysis: {
    dataset: { trees },
  },
  fit,
  title,
}: FitContext) {
  const dependencies = [fit.parameters, trees];
  const signal = useAbortSignal(dependencies);
  return (
    <Figure
      title="Pulled speciation rate"
      subject={title}
      note="The rate at which lineages of the tree split. Where the fit leaves the band, the model misses something."
      createChart={() => createPulledRateChart(fit, trees, signal)}
      dependencies={dependencies}
    />
  );
}

function DatedFigures({
  analysis: {
    dataset: { trees },
  },
  fit,
  title,
}: FitContext) {
  const shared = { subject: title, dependencies: [fit.parameters, trees] };
  const [tree] = trees;
  return (
    <>
      {tree && trees.length === 1 && ['complete', 'uniform'].includes(fit.sampling.scheme) && (
        <Figure
          {...shared}
          title="Lineages against the fit"
          note="The mean over trees of this age and size."
          createChart={() => createExpectedLineageChart(fit, tree)}
        />
      )}
      {'meanDuration' in fit.derived && (
        <Figure {...shared} title="Duration of speciation" createChart={() => createDurationChart(fit)} />
      )}
    </>
  );
}

export function FitFigures(context: FitContext) {
  const { model, origin, sampling } = context.fit;
  const family = findModel(model)?.family;
  // The model-free estimate is that of the tree as sampled, which a fit's rate matches only under random sampling.
  const isSampledAtRandom = ['complete', 'uniform', 'count'].includes(sampling.scheme);
  // With inherited rates, a tree can lie far from the mean over trees even under the true model.
  const hasPulledRate = Boolean(origin) && isSampledAtRandom && family !== 'lineage';
  return (
    <div class="figures">
      {family === 'waiting-time' && <WaitingTimeFigures {...context} />}
      {(family === 'dated' || family === 'diversity') && <RateFigures {...context} />}
      {hasPulledRate && <PulledRateFigure {...context} />}
      {family === 'dated' && <DatedFigures {...context} />}
    </div>
  );
}
