import { forEachTree, type Traits, type Tree } from 'cladence';
import type { RunOfKind } from '../../analysis/kinds/kind.js';
import { describeSimulation, simulationKind } from '../../analysis/kinds/simulation.js';
import { openSimulatedTrees } from '../../analysis/open.js';
import { findRun } from '../../analysis/runs.js';
import type { Analysis } from '../../analysis/types.js';
import { createLineageChart, maxCurveCount } from '../../charts/shape.js';
import { Card, DownloadButton } from '../../components/card.js';
import { Figure } from '../../components/figure.js';
import { useAsyncValue } from '../../components/hooks.js';
import { Table } from '../../components/table.js';
import { TreeDownloads } from '../../components/tree-downloads.js';
import { downloadCsv } from '../../export/files.js';
import { formatCount, formatStatisticName } from '../../format.js';
import { TreeViewer } from '../../tree/viewer.js';
import { spreadColumns } from '../per-tree.js';
import { NodeDescription } from '../tree/selection.js';
import { SimulationForm } from './form.js';

function downloadTipStates(traits: readonly Traits[]): void {
  const rows = traits.flatMap((states, index) => Object.entries(states).map((entry) => [...entry, index + 1]));
  downloadCsv('Simulated states', traits.length > 1 ? ['tip', 'state', 'tree'] : ['tip', 'state'], rows);
}

export function SimulationCard({ run }: { run: RunOfKind<typeof simulationKind> }) {
  const { trees, traits } = run.result;
  const { value: summaries, error } = useAsyncValue(() => forEachTree(trees, 'summarize'), [trees]);
  const rows = ['tips', 'height', 'totalLength', 'gamma', 'colless'].flatMap((key) => {
    const spread = summaries?.summary[key];
    return spread ? { name: formatStatisticName(key), ...spread } : [];
  });
  const actions = (
    <>
      <button type="button" class="small" onClick={() => openSimulatedTrees(run)}>
        Analyse these trees
      </button>
      <TreeDownloads trees={trees} fileStem="simulated" />
      {traits && <DownloadButton format="CSV" subject="the tip states" onClick={() => downloadTipStates(traits)} />}
    </>
  );
  return (
    <Card title={formatCount(trees.length, 'simulated tree')} actions={actions}>
      <div aria-busy={!summaries && !error}>
        <Table
          title="Simulated trees"
          columns={spreadColumns}
          rows={rows}
          note={error ?? describeSimulation(run.options)}
        />
      </div>
      <Figure
        title="Lineages through time"
        note={trees.length > maxCurveCount ? `At most ${maxCurveCount} of the trees are drawn.` : ''}
        createChart={() => createLineageChart(trees)}
        dependencies={[trees]}
      />
    </Card>
  );
}

export function SimulateView({ analysis }: { analysis: Analysis }) {
  const run = findRun(analysis, simulationKind);
  return (
    <div class="with-form">
      <SimulationForm lastOptions={run?.options} />
      {run ? (
        <div class="stack">
          <SimulationCard run={run} />
          <Card title="The first tree">
            <TreeViewer title="Simulated tree" tree={run.result.trees[0] as Tree} dated>
              {(layout, node) => <NodeDescription layout={layout} node={node} />}
            </TreeViewer>
          </Card>
        </div>
      ) : (
        <Card title="Simulated trees">
          <p>
            Simulate trees to see what a model implies, or analyse them to see how well its parameters can be recovered.
            To simulate from your own estimates, choose “Simulate from this fit” in the Models view.
          </p>
        </Card>
      )}
    </div>
  );
}
