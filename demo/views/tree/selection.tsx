import { startEdit } from '../../analysis/edits.js';
import type { Dataset } from '../../analysis/types.js';
import { capitalize, formatCount, formatNames, formatNumber } from '../../format.js';
import { getCladeTipLabels, getEntry, type Layout } from '../../tree/layout.js';
import { proposeOutgroup } from '../corrtest/draft.js';
import { createOutgroupEdit } from './edits.js';

/** Names a clade by its label, unless that is only a support value, and otherwise by its first and last tips. */
export function formatCladeName({ tree, tips, end }: Layout, node: number): string {
  const label = tree.labels[node] ?? '';
  if (tree.isTip(node)) return label || 'an unnamed tip';
  const size = formatCount(getEntry(tips, node), 'tip');
  if (/\p{L}{2}/u.test(label)) return `the clade ${label} (${size})`;
  let firstTip = node;
  while (!tree.isTip(firstTip)) firstTip++;
  return `the clade of ${tree.labels[firstTip]} and ${tree.labels[getEntry(end, node) - 1]} (${size})`;
}

interface SelectionProps {
  layout: Layout;
  node: number | undefined;
}

export function NodeDescription({ layout, node, detail }: SelectionProps & { detail?: string }) {
  if (node === undefined) {
    return (
      <output class="quiet">Click a branch to choose a clade. Double-click, or hold Ctrl and scroll, to zoom.</output>
    );
  }
  const { tree, hasLengths } = layout;
  const name = formatCladeName(layout, node);
  const label = tree.isTip(node) || name.includes(`clade ${tree.labels[node]} (`) ? '' : tree.labels[node];
  const details = [
    hasLengths && node > 0 && `branch length ${formatNumber(getEntry(tree.lengths, node))}`,
    label && `label ${label}`,
    detail,
  ];
  return (
    <output>
      <strong>{tree.isTip(node) ? name : capitalize(name)}</strong>{' '}
      <span class="quiet">{details.map((text) => text && ` · ${text}`)}</span>
    </output>
  );
}

function listActions(dataset: Dataset, layout: Layout, node: number): [label: string, action: () => void][] {
  const name = formatCladeName(layout, node);
  const getTips = () => getCladeTipLabels(layout, node);
  const keepClade = () =>
    // A node's index means nothing in the other trees of a set.
    dataset.trees.length > 1
      ? startEdit({
          call: 'selectClade',
          options: { tips: getTips() },
          description: `kept in every tree the tips of ${name}`,
        })
      : startEdit({ call: 'extractClade', options: { node }, description: `kept ${name}` });
  const root = (keepsOutgroup: boolean) => () =>
    startEdit(createOutgroupEdit(getTips(), formatNames(getTips()), keepsOutgroup));
  const actions: Record<string, false | (() => void)> = {
    'Analyse this clade': !layout.tree.isTip(node) && keepClade,
    'Root on it and drop it': root(false),
    'Root on it': root(true),
    'Use as CorrTest outgroup': !dataset.summary.ultrametric && (() => proposeOutgroup(getTips())),
    'Drop it': () => startEdit({ call: 'dropTips', options: { tips: getTips() }, description: `dropped ${name}` }),
  };
  return Object.entries(actions).flatMap(([label, action]) => (action ? [[label, action]] : []));
}

export function Selection({ dataset, layout, node }: SelectionProps & { dataset: Dataset }) {
  return (
    <>
      <NodeDescription layout={layout} node={node} />
      <div class="actions">
        {(node ? listActions(dataset, layout, node) : []).map(([label, action]) => (
          <button key={label} type="button" class="small" onClick={action}>
            {label}
          </button>
        ))}
      </div>
    </>
  );
}
