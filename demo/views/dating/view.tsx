import { createTreeInput, undatedTreeInput } from '../../analysis/inputs.js';
import { corrTestKind } from '../../analysis/kinds/corrtest.js';
import { datingKind } from '../../analysis/kinds/dating.js';
import { findRun } from '../../analysis/runs.js';
import { drafts } from '../../analysis/store.js';
import type { TreeAnalysis } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { formatOutgroupField } from '../corrtest/form.js';
import { formatCalibrations } from './calibration-text.js';
import { ChooserCard } from './chooser.js';
import { DatingForm, datingFormId } from './form.js';
import { DatingResult } from './result.js';

function AlreadyDated({ analysis }: { analysis: TreeAnalysis }) {
  const run = findRun(analysis, datingKind, undatedTreeInput);
  return (
    <div class="stack">
      <Card title="This tree is dated">
        <p>
          {run
            ? 'The analyses now use the dating below. To change it, undo it or open the tree again.'
            : 'Its tips are all at the present, and dating is for a tree with lengths in substitutions. To set the age of its root, rescale it in the Tree view.'}{' '}
          <a href="#models">Go on to Models</a>
        </p>
      </Card>
      {run && <DatingResult analysis={analysis} run={run} />}
    </div>
  );
}

export function DatingView({ analysis }: { analysis: TreeAnalysis }) {
  const { dataset } = analysis;
  if (dataset.summary.ultrametric) return <AlreadyDated analysis={analysis} />;
  const run = findRun(analysis, datingKind, createTreeInput(dataset.shownIndex));
  const defaults = {
    outgroup: formatOutgroupField((run ?? findRun(analysis, corrTestKind))?.options.outgroup),
    calibrations: formatCalibrations(run?.options.calibrations ?? []),
  };
  const fields = { ...defaults, ...drafts.value[datingFormId] };
  const outgroup = fields.outgroup.trim();
  return (
    <div class="with-form">
      <DatingForm dataset={dataset} defaults={defaults} />
      <div class="stack">
        {run && outgroup === defaults.outgroup ? (
          <DatingResult analysis={analysis} run={run} calibrationText={fields.calibrations} />
        ) : (
          <ChooserCard dataset={dataset} outgroup={outgroup} calibrationText={fields.calibrations} />
        )}
      </div>
    </div>
  );
}
