// Chooses calibrations on a tree, and lists those that are chosen.
import type { Calibration, Tree } from 'cladence';
import { updateDraft } from '../../analysis/store.js';
import { Field } from '../../components/fields.js';
import { Form } from '../../components/form.js';
import { FieldError, type FormValues } from '../../components/form-values.js';
import { useAsyncValue } from '../../components/hooks.js';
import { type Column, Table } from '../../components/table.js';
import { formatNames } from '../../format.js';
import { getCladeTipLabels, type Layout } from '../../tree/layout.js';
import { formatCalibrations, parseCalibrations } from './calibration-text.js';
import { datingFormId } from './form.js';

const normalizeLabel = (label: string) => label.replaceAll('_', ' ');

/** Returns the node of each calibration, or `undefined` where a tip is not in `tree`. */
function findCalibratedNodes(tree: Tree, calibrations: readonly Calibration[]): (number | undefined)[] {
  if (calibrations.length === 0) return [];
  const names = new Set(calibrations.flatMap(({ tips }) => tips.map(normalizeLabel)));
  const nodeByLabel = new Map<string, number>();
  for (const [node, label] of tree.labels.entries()) {
    if (tree.isTip(node) && names.has(normalizeLabel(label))) nodeByLabel.set(label, node);
  }
  const nodeByNormalizedLabel = new Map([...nodeByLabel].map(([label, node]) => [normalizeLabel(label), node]));
  return calibrations.map(({ tips }) => {
    const nodes = tips.map((tip) => nodeByLabel.get(tip) ?? nodeByNormalizedLabel.get(normalizeLabel(tip)) ?? NaN);
    // Nodes are in preorder, so the common ancestor is the last tip's first ancestor that precedes the first tip.
    const [first, last] = [Math.min(...nodes), Math.max(...nodes)];
    let ancestor = last;
    while (ancestor > first) ancestor = tree.parents[ancestor] as number;
    return Number.isNaN(ancestor) ? undefined : ancestor;
  });
}

export interface CalibrationDraft {
  /** `undefined` while the text is being read, or if it cannot be. */
  calibrations: Calibration[] | undefined;
  nodes: (number | undefined)[];
  error: string | undefined;
}

export function useCalibrationDraft(tree: Tree, text: string): CalibrationDraft {
  const { value, error } = useAsyncValue(async () => {
    const calibrations = await parseCalibrations(text);
    return { calibrations, nodes: findCalibratedNodes(tree, calibrations) };
  }, [tree, text]);
  return { calibrations: value?.calibrations, nodes: value?.nodes ?? [], error };
}

const storeCalibrations = (calibrations: readonly Calibration[]) =>
  updateDraft(datingFormId, { calibrations: formatCalibrations(calibrations) });

function parseBounds(values: FormValues): Pick<Calibration, 'min' | 'max'> {
  const [min, max] = [values.getNumber('min'), values.getNumber('max')];
  if (min !== undefined && min < 0) throw new FieldError('min', 'must not be negative.');
  if (max !== undefined && max <= 0) throw new FieldError('max', 'must be above 0.');
  if (!min && !max) throw new FieldError('min', 'needs an age above 0, unless you give a maximum.');
  if (min && max && min > max) throw new FieldError('max', `must be at least the minimum age, ${min}.`);
  return { min, max };
}

/** Sets the calibration of the internal node `node`, in place of any that it has. */
export function CalibrationForm({ layout, node, draft }: { layout: Layout; node: number; draft: CalibrationDraft }) {
  const { calibrations, nodes, error } = draft;
  const existing = calibrations?.[nodes.indexOf(node)];
  const calibrate = (values: FormValues) => {
    if (!calibrations) throw new Error(`The typed calibrations cannot be read. ${error ?? 'Try again.'}`);
    const labels = getCladeTipLabels(layout, node);
    const tips = [labels[0] ?? '', labels.at(-1) ?? ''];
    const others = calibrations.filter((_, index) => nodes[index] !== node);
    storeCalibrations([...others, { tips, ...existing, ...parseBounds(values) }]);
    return undefined;
  };
  return (
    <Form key={node} action="Calibrate this node" inline onSubmit={calibrate}>
      <Field label="Minimum age" name="min" initial={existing?.min ?? undefined} />
      <Field label="Maximum age" name="max" initial={existing?.max ?? undefined} />
    </Form>
  );
}

export const calibrationColumns: Column<Calibration>[] = [
  { name: 'No.', pageOnly: true, hideOnPhone: true, getValue: (_, index) => index + 1 },
  {
    name: 'Common ancestor of',
    pageOnly: true,
    isText: true,
    getValue: ({ tips }) => formatNames(tips),
    render: ({ tips, name }) => (
      <span class="wraps">{name ? `${formatNames(tips)} (${name})` : formatNames(tips)}</span>
    ),
  },
  { name: 'Name', csvOnly: true, getValue: ({ name }) => name },
  { name: 'Tips', csvOnly: true, getValue: ({ tips }) => tips.join(', ') },
  { name: 'Minimum', getValue: ({ min }) => min },
  { name: 'Maximum', getValue: ({ max }) => max },
];

export function CalibrationList({ draft: { calibrations = [], nodes, error } }: { draft: CalibrationDraft }) {
  if (error) return <p class="quiet">The typed calibrations cannot be read yet. {error}</p>;
  if (calibrations.length === 0) return null;
  const actionColumn: Column<Calibration> = {
    name: 'Edit',
    pageOnly: true,
    getValue: () => undefined,
    render: (_, index) => (
      <>
        {nodes[index] === undefined && <span class="tag bad">not in the ingroup</span>}{' '}
        <button
          type="button"
          class="small"
          aria-label={`Remove calibration ${index + 1}`}
          onClick={() => storeCalibrations(calibrations.toSpliced(index, 1))}
        >
          Remove
        </button>
      </>
    ),
  };
  return <Table title="Chosen calibrations" columns={[...calibrationColumns, actionColumn]} rows={calibrations} />;
}
