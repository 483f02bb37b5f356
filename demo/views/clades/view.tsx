import { createCladesInput, createTreeInput } from '../../analysis/inputs.js';
import { cladeFitsKind, cladeSplitKind } from '../../analysis/kinds/clades.js';
import { findRun } from '../../analysis/runs.js';
import type { TreeAnalysis } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { getBlockingFailure, UnsuitableCard } from '../tree/suitability.js';
import { CladeFitsCard } from './fits.js';
import { FitForm, SplitForm } from './forms.js';
import { CladeSplitCard } from './split.js';

function IntroductionCard({ analysis: { dataset } }: { analysis: TreeAnalysis }) {
  return (
    <Card title="Compare many clades">
      <p>
        Cut a large dated tree into clades, and fit the same models to each. You get one table, and a plot of any
        estimate with its intervals. A group that is not monophyletic is left out, and listed.
      </p>
      {dataset.trees.length > 1 && <p class="quiet">Tree {dataset.shownIndex + 1}, the one shown, is cut.</p>}
    </Card>
  );
}

export function CladesView({ analysis }: { analysis: TreeAnalysis }) {
  const { dataset } = analysis;
  const failure = getBlockingFailure(dataset, 'dated');
  if (failure) return <UnsuitableCard failure={failure} />;
  const split = findRun(analysis, cladeSplitKind, createTreeInput(dataset.shownIndex));
  const fits = split && findRun(analysis, cladeFitsKind, createCladesInput(split.id, split.result.clades));
  return (
    <div class="with-form">
      <div class="stack">
        <SplitForm dataset={dataset} />
        {split && split.result.clades.length > 0 && <FitForm split={split} />}
      </div>
      <div class="stack">
        {split ? (
          <CladeSplitCard analysis={analysis} run={split} isCollapsed={fits !== undefined} />
        ) : (
          <IntroductionCard analysis={analysis} />
        )}
        {fits && <CladeFitsCard analysis={analysis} run={fits} />}
      </div>
    </div>
  );
}
