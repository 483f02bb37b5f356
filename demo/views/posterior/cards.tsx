import { type ComparedFit, flattenParameters, formatTraceLog, type Posterior, type PosteriorOptions } from 'cladence';
import type { ComponentType } from 'preact';
import { listSettingValues } from '../../analysis/catalog.js';
import { getPoolingOptions } from '../../analysis/dataset.js';
import { allTrees } from '../../analysis/inputs.js';
import { isJobRunning } from '../../analysis/jobs.js';
import { posteriorKind, predictiveTestKind, treeSamplePosteriorKind } from '../../analysis/kinds/posterior.js';
import {
  findRequestedRun,
  findRun,
  getRequestKey,
  isRunPending,
  listRuns,
  type RunRequest,
  startRun,
} from '../../analysis/runs.js';
import type { FitReference, RunInput, TreeAnalysis } from '../../analysis/types.js';
import { Card, DownloadButton } from '../../components/card.js';
import { omitUndefined } from '../../components/form-values.js';
import { createFileStem, downloadText } from '../../export/files.js';
import { Term } from '../../help/term.js';
import { AdequacyResults } from '../models/adequacy.js';
import { useQuantities } from '../models/fit.js';
import type { FitContext } from '../models/fit-context.js';
import { ReplicateForm } from '../models/replicates.js';
import { BayesFactorCard } from './bayes-factors.js';
import { PosteriorForm } from './form.js';
import { PosteriorResults } from './results.js';

interface SamplerCardProps {
  analysis: TreeAnalysis;
  /** A fit of the model, which names its parameters. */
  fit: ComparedFit;
  title: string;
  formId: string;
  /** Its `options` define the model, and the form adds the sampler's. */
  request: RunRequest<PosteriorOptions, Posterior>;
}

function SamplerCard({ analysis, fit, title, formId, request }: SamplerCardProps) {
  const quantities = useQuantities({ fit });
  if (fit.model === 'time-shifts') {
    return (
      <Card title="Posterior" subject={title}>
        <p class="quiet">
          This model’s likelihood jumps at every node age, so it cannot be sampled. Fit the episodic model with given
          shift ages instead.
        </p>
      </Card>
    );
  }
  const posterior = findRequestedRun(analysis, request)?.result;
  const fixedValues = flattenParameters(fit.fixed ?? {});
  const parameters = quantities.filter(({ name, isDerived }) => !isDerived && typeof fixedValues[name] !== 'number');
  const logButton = posterior && (
    <DownloadButton
      format="Tracer log"
      subject="Posterior draws"
      onClick={() => downloadText(`${createFileStem(`Posterior, ${title}`)}.log`, formatTraceLog(posterior))}
    />
  );
  return (
    <Card title="Posterior" subject={title} actions={logButton}>
      <p class="quiet">
        Bayesian estimates, which need no tuning or burn-in. The posteriors of two or more models give their{' '}
        <Term name="bayes-factor">Bayes factors</Term>.
      </p>
      <PosteriorForm
        id={formId}
        parameters={parameters}
        busy={isJobRunning(getRequestKey(request))}
        onSubmit={(options) => startRun({ ...request, options: { ...request.options, ...options } })}
      />
      {posterior && <PosteriorResults posterior={posterior} quantities={quantities} subject={title} />}
    </Card>
  );
}

/** Makes a run depend on a fit, so that it is removed with it, without passing the fit to the call. */
const createFitDependency = (reference: FitReference): FitReference => ({ ...reference, isArgument: false });

export function PosteriorCard({ analysis, fit, title, reference }: FitContext) {
  const { model, fixed, sampling, condition, stemAge } = fit;
  const settings = Object.fromEntries(listSettingValues(fit).map(({ name, value }) => [name, value]));
  const pooling = getPoolingOptions(analysis.dataset);
  const options = omitUndefined({ model, ...settings, fixed, sampling, condition, stemAge, ...pooling });
  const request = { kind: posteriorKind, inputs: [allTrees, createFitDependency(reference)], options };
  return <SamplerCard {...{ analysis, fit, title, request }} formId={`posterior ${reference.key}`} />;
}

export function PredictiveTestCard({ analysis, title, reference }: FitContext) {
  const dependency = createFitDependency(reference);
  const posteriorRun = findRun(analysis, posteriorKind, dependency);
  if (!posteriorRun) return null;
  const { id: runId, result } = posteriorRun;
  const inputs: RunInput[] = [
    allTrees,
    { type: 'posterior', runId, logMarginalLikelihood: result.logMarginalLikelihood },
    dependency,
  ];
  const run = findRun(analysis, predictiveTestKind, ...inputs);
  return (
    <Card title="Posterior predictive test" subject={title}>
      <p class="quiet">
        Each tree is simulated from one draw of the posterior, so the test allows for the uncertainty of the parameters.{' '}
        <Term name="adequacy">Explain</Term>
      </p>
      <ReplicateForm
        id={`predictiveTest ${reference.key}`}
        action="Run the predictive test"
        busy={isRunPending(predictiveTestKind, inputs)}
        lastOptions={run?.options}
        onSubmit={(options) => startRun({ kind: predictiveTestKind, inputs, options })}
      />
      {run && <AdequacyResults run={run} subject={`${title}, posterior`} name="Predictive" />}
    </Card>
  );
}

/** The cards of the Bayesian analysis of the selected row. */
export const posteriorCards: readonly ComponentType<FitContext>[] = [
  PosteriorCard,
  PredictiveTestCard,
  ({ analysis }) => <BayesFactorCard runs={listRuns(analysis, posteriorKind)} />,
];

type TreeSampleProps = Pick<SamplerCardProps, 'analysis' | 'fit' | 'title'> & { options: PosteriorOptions };

/** One posterior over a sample of trees. `options` define the model on every tree. */
export function TreeSamplePosteriorCards({ options, ...props }: TreeSampleProps) {
  const request = { kind: treeSamplePosteriorKind, inputs: [allTrees], options };
  return (
    <>
      <SamplerCard {...props} request={request} formId={`treeSamplePosterior ${props.title}`} />
      <BayesFactorCard runs={listRuns(props.analysis, treeSamplePosteriorKind)} />
    </>
  );
}
