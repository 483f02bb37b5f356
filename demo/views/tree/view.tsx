import { getShownTree } from '../../analysis/dataset.js';
import type { Dataset, TreeAnalysis } from '../../analysis/types.js';
import { Card, DownloadButton, Facts } from '../../components/card.js';
import { downloadCsv } from '../../export/files.js';
import {
  formatBeta,
  formatFixed,
  formatIdentifier,
  formatInteger,
  formatInterval,
  formatNumber,
} from '../../format.js';
import { TreeViewer } from '../../tree/viewer.js';
import { EditCard } from './edits.js';
import { SampleCard } from './sample.js';
import { Selection } from './selection.js';
import { SuitabilityCard } from './suitability.js';

const formatBoolean = (value: boolean | null) => (value === null ? '–' : value ? 'yes' : 'no');

function SummaryCard({ dataset }: { dataset: Dataset }) {
  const { summary, beta: estimate, trees, shownIndex } = dataset;
  const download = () => {
    const rows = Object.entries(summary).map(([name, value]) => [
      formatIdentifier(name),
      typeof value === 'boolean' ? String(value) : value,
    ]);
    downloadCsv('Summary', ['Measure', 'Value'], rows);
  };
  return (
    <Card
      title="Summary"
      subject={trees.length > 1 ? `tree ${shownIndex + 1}` : undefined}
      actions={<DownloadButton format="CSV" subject="Summary" onClick={download} />}
    >
      <Facts
        facts={[
          ['Tips', formatInteger(summary.tips)],
          ['Height', formatNumber(summary.height)],
          ['Total length', formatNumber(summary.totalLength)],
          ['Rooted', formatBoolean(summary.rooted)],
          ['Ultrametric', formatBoolean(summary.ultrametric), 'ultrametric'],
          ['Polytomies', formatInteger(summary.polytomies), 'polytomy'],
          ['β', formatBeta(estimate?.beta ?? NaN), 'beta'],
          ['95% interval of β', estimate ? formatInterval(estimate.interval, formatBeta) : '–', 'profile-interval'],
          ['γ', formatFixed(summary.gamma), 'gamma'],
        ]}
      />
    </Card>
  );
}

export function TreeView({ analysis: { dataset } }: { analysis: TreeAnalysis }) {
  const { trees, shownIndex, source, summary } = dataset;
  const isSet = trees.length > 1;
  return (
    <div class="with-side">
      <div class="stack">
        <Card title={isSet ? `Tree ${formatInteger(shownIndex + 1)} of ${formatInteger(trees.length)}` : 'Phylogeny'}>
          <TreeViewer title="Phylogeny" tree={getShownTree(dataset)} dated={summary.ultrametric === true}>
            {(layout, node) => <Selection dataset={dataset} layout={layout} node={node} />}
          </TreeViewer>
        </Card>
      </div>
      <div class="stack">
        {(isSet || (source.kind === 'file' && source.treesInFile > 1)) && <SampleCard dataset={dataset} />}
        <SummaryCard dataset={dataset} />
        <SuitabilityCard dataset={dataset} />
        <EditCard dataset={dataset} />
      </div>
    </div>
  );
}
