import { dropOutgroup } from 'cladence';
import { useRef } from 'preact/hooks';
import { getShownTree } from '../../analysis/dataset.js';
import { formatNameLines } from '../../analysis/outgroup.js';
import { updateDraft } from '../../analysis/store.js';
import type { Dataset } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { useAsyncValue } from '../../components/hooks.js';
import { getCladeTipLabels } from '../../tree/layout.js';
import { TreeViewer } from '../../tree/viewer.js';
import { NodeDescription } from '../tree/selection.js';
import { CalibrationForm, CalibrationList, useCalibrationDraft } from './calibrations.js';
import { datingFormId } from './form.js';

interface ChooserProps {
  dataset: Dataset;
  outgroup: string;
  calibrationText: string;
}

/** Shows the ingroup as the outgroup roots it, because a common ancestor depends on the root. */
export function ChooserCard({ dataset, outgroup, calibrationText }: ChooserProps) {
  const source = getShownTree(dataset);
  const rooting = useAsyncValue(() => (outgroup ? dropOutgroup(source, { outgroup }) : source), [source, outgroup]);
  const shownTree = useRef(source);
  if (rooting.value || rooting.error) shownTree.current = rooting.value ?? source;
  const tree = shownTree.current;
  const draft = useCalibrationDraft(tree, calibrationText);
  const isRooted = tree !== source || dataset.summary.rooted;
  return (
    <Card
      title={isRooted ? 'Choose calibrations' : 'Choose the outgroup'}
      subject={dataset.trees.length > 1 ? `tree ${dataset.shownIndex + 1}` : undefined}
    >
      <p>
        {isRooted
          ? 'Click a node, and give its minimum age, its maximum age or both. Dating then turns substitutions into time, with an interval for each age.'
          : 'Dating needs a root. Click the outgroup, or name it in the settings; you can then calibrate the ingroup.'}
      </p>
      {rooting.error && <p class="quiet">The outgroup cannot be used yet. {rooting.error}</p>}
      <TreeViewer
        title="Tree to date"
        tree={tree}
        dated={false}
        calibratedNodes={isRooted ? draft.nodes.filter((node) => node !== undefined) : []}
      >
        {(layout, node) => (
          <>
            <NodeDescription layout={layout} node={node} />
            {node !== undefined && isRooted && !layout.tree.isTip(node) && (
              <CalibrationForm {...{ layout, node, draft }} />
            )}
            {node !== undefined && node > 0 && layout.tree === source && (
              <button
                type="button"
                class="small"
                onClick={() =>
                  updateDraft(datingFormId, { outgroup: formatNameLines(getCladeTipLabels(layout, node)) })
                }
              >
                Use as the outgroup
              </button>
            )}
          </>
        )}
      </TreeViewer>
      <CalibrationList draft={draft} />
    </Card>
  );
}
