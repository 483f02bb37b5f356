import { createTreeInput } from '../../analysis/inputs.js';
import { corrTestKind, perTreeCorrTestKind } from '../../analysis/kinds/corrtest.js';
import { findRun } from '../../analysis/runs.js';
import type { TreeAnalysis } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { getBlockingFailure, UnsuitableCard } from '../tree/suitability.js';
import { CorrTestForm } from './form.js';
import { CorrTestResult, PerTreeCorrTestCard } from './result.js';

export function CorrTestView({ analysis }: { analysis: TreeAnalysis }) {
  const { dataset } = analysis;
  const failure = getBlockingFailure(dataset, 'corrTest');
  const run = findRun(analysis, corrTestKind, createTreeInput(dataset.shownIndex)) ?? findRun(analysis, corrTestKind);
  const perTreeRun = findRun(analysis, perTreeCorrTestKind);
  if (failure && !run) return <UnsuitableCard failure={failure} />;
  if (run?.inputs[0]?.type === 'undatedTree' && dataset.summary.ultrametric) {
    return (
      <div class="stack">
        <p class="quiet">This is the test of the tree before it was dated.</p>
        <CorrTestResult analysis={analysis} run={run} />
      </div>
    );
  }
  return (
    <div class="with-form">
      <CorrTestForm dataset={dataset} lastOptions={run?.options} />
      <div class="stack">
        {perTreeRun && <PerTreeCorrTestCard analysis={analysis} run={perTreeRun} />}
        {run ? (
          <CorrTestResult analysis={analysis} run={run} />
        ) : (
          <Card title="Are rates inherited?">
            <p>
              CorrTest asks whether a lineage’s rate of molecular evolution resembles its ancestor’s. The answer tells
              you whether to date the tree with an autocorrelated or an independent clock.
            </p>
            {dataset.trees.length > 1 && (
              <p class="quiet">
                Every tree gets a score. Tree {dataset.shownIndex + 1}, the one shown, also gets its own P-value and
                rates.
              </p>
            )}
          </Card>
        )}
      </div>
    </div>
  );
}
