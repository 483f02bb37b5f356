import { getPoolingOptions, isPerTree } from '../../analysis/dataset.js';
import { allTrees, createPerTreeInputs } from '../../analysis/inputs.js';
import { betaKind, combinedBetaKind, perTreeBetaKind, perTreeSummaryKind } from '../../analysis/kinds/shape.js';
import type { TreeAnalysis } from '../../analysis/types.js';
import { useAutomaticRun } from '../../components/automatic-run.js';
import { RunButton } from '../../components/card.js';
import { getBlockingFailure, UnsuitableCard } from '../tree/suitability.js';
import { BalanceCard, CombinedBetaCard, PerTreeBetaCard, PerTreeSummaryCard, TempoCard } from './cards.js';

export function ShapeView({ analysis }: { analysis: TreeAnalysis }) {
  const { dataset } = analysis;
  const failure = getBlockingFailure(dataset, 'beta');
  const [isSet, isUnpooled] = [dataset.trees.length > 1, isPerTree(dataset)];
  const [hasBeta, isCombined] = [!failure && !isUnpooled, isUnpooled && dataset.isPosteriorSample];
  const betaInputs = createPerTreeInputs('estimateBeta');
  const betaOptions = { curve: true, ...getPoolingOptions(dataset) };
  const beta = useAutomaticRun(analysis, { kind: betaKind, inputs: [allTrees], options: betaOptions }, hasBeta);
  const combined = useAutomaticRun(analysis, { kind: combinedBetaKind, inputs: betaInputs, options: {} }, isCombined);
  const perTree = useAutomaticRun(analysis, { kind: perTreeBetaKind, inputs: betaInputs, options: {} }, isSet);
  const summaryRequest = { kind: perTreeSummaryKind, inputs: createPerTreeInputs('summarize'), options: {} };
  const summaries = useAutomaticRun(analysis, summaryRequest, isUnpooled);
  return (
    <div class="halves">
      <div class="stack">
        {failure && <UnsuitableCard failure={failure} />}
        {hasBeta && <RunButton label="Estimate β" state={beta} />}
        {beta.run && <BalanceCard analysis={analysis} run={beta.run} />}
        {isCombined && <RunButton label="Estimate β over the sample" state={combined} />}
        {combined.run && <CombinedBetaCard analysis={analysis} run={combined.run} />}
        {isSet && <RunButton label="Estimate β on each tree" state={perTree} />}
        {perTree.run && <PerTreeBetaCard analysis={analysis} run={perTree.run} />}
      </div>
      <div class="stack">
        <TempoCard dataset={dataset} />
        {isUnpooled && <RunButton label="Summarise each tree" state={summaries} />}
        {summaries.run && <PerTreeSummaryCard analysis={analysis} run={summaries.run} />}
      </div>
    </div>
  );
}
