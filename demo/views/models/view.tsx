import type { ComparedFit } from 'cladence';
import { isPerTree } from '../../analysis/dataset.js';
import { getFitKey } from '../../analysis/fits.js';
import { createFitInput } from '../../analysis/inputs.js';
import { comparisonKind, perTreeComparisonKind } from '../../analysis/kinds/comparison.js';
import { findRun } from '../../analysis/runs.js';
import type { TreeAnalysis } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { Staged } from '../../components/staged.js';
import { formatCount } from '../../format.js';
import { Term } from '../../help/term.js';
import { posteriorCards } from '../posterior/cards.js';
import type { ResultProps } from '../result-props.js';
import { DatingRemedy, getBlockingFailure, UnsuitableCard } from '../tree/suitability.js';
import { AdequacyCard } from './adequacy.js';
import { BootstrapCard } from './bootstrap.js';
import { BranchRatesCard } from './branch-rates.js';
import { ComparisonCard, DensityCard, FitTable } from './comparison.js';
import { FitCard } from './fit.js';
import { createFitContext } from './fit-context.js';
import { ComparisonForm, isComparisonPending, partialTable } from './form.js';
import { LikelihoodCard } from './likelihood.js';
import { PerTreeComparison } from './per-tree.js';
import { RatioTestCard } from './ratio-test.js';
import { selectedRowKey } from './selection.js';
import { SummaryCard } from './summary.js';

/** The cards that examine the selected row, in order. A card that does not apply to the fit renders nothing. */
const fitCards = [
  FitCard,
  BranchRatesCard,
  LikelihoodCard,
  BootstrapCard,
  AdequacyCard,
  RatioTestCard,
  ...posteriorCards,
];

function ComparisonResults({ analysis, run }: ResultProps<typeof comparisonKind>) {
  const { rows } = run.result;
  const selected = rows.find((row) => getFitKey(row) === selectedRowKey.value) ?? (rows[0] as ComparedFit);
  const select = (row: ComparedFit) => {
    selectedRowKey.value = getFitKey(row);
  };
  const context = createFitContext(analysis, createFitInput(run.id, selected));
  return (
    <Staged>
      <SummaryCard analysis={analysis} run={run} />
      <ComparisonCard analysis={analysis} run={run} selection={{ selected, select }} />
      {fitCards.map((FitDetailCard, index) => (
        <FitDetailCard key={`${index} ${context.reference.key}`} {...context} />
      ))}
      <DensityCard analysis={analysis} run={run} />
    </Staged>
  );
}

function PendingCard() {
  const { rows, criterion } = partialTable.value;
  return (
    <Card title="Fitting">
      {rows.length > 0 ? (
        <FitTable
          title="Models fitted so far"
          rows={rows}
          criterion={criterion}
          note="Still fitting. The ranking will change."
        />
      ) : (
        <p class="quiet">Fitting…</p>
      )}
    </Card>
  );
}

function IntroductionCard({ analysis: { dataset } }: { analysis: TreeAnalysis }) {
  return (
    <Card title="Why this is asked first">
      <p>
        Species that are missing from a tree remove mostly its youngest splits. A model that does not know of them sees
        a slowdown, or speciation that takes millions of years, where there is none. So every fit needs to know how the
        tree was <Term name="sampling">sampled</Term>.
      </p>
      <p>
        You will then get a summary of which hypotheses the data support, the full table of models, and estimates with
        their intervals.
      </p>
      {isPerTree(dataset) && (
        <p class="quiet">Each of the {formatCount(dataset.trees.length, 'tree')} is fitted on its own.</p>
      )}
    </Card>
  );
}

export function ModelsView({ analysis }: { analysis: TreeAnalysis }) {
  const { dataset } = analysis;
  const [run, perTreeRun] = [findRun(analysis, comparisonKind), findRun(analysis, perTreeComparisonKind)];
  const failure = dataset.suitability.dated && getBlockingFailure(dataset, 'waitingTime');
  if (failure && !run) return <UnsuitableCard failure={failure} />;
  const renderResults = () => {
    if (isComparisonPending()) return <PendingCard />;
    if (run) return <ComparisonResults analysis={analysis} run={run} />;
    return perTreeRun ? (
      <PerTreeComparison analysis={analysis} run={perTreeRun} />
    ) : (
      <IntroductionCard analysis={analysis} />
    );
  };
  return (
    <div class="with-form">
      <ComparisonForm dataset={dataset} lastOptions={(run ?? perTreeRun)?.options} />
      <div class="stack">
        <DatingRemedy dataset={dataset} />
        {renderResults()}
      </div>
    </div>
  );
}
