import type { Clade, CladeRow } from 'cladence';
import { useId } from 'preact/hooks';
import { formatModelTitle } from '../../analysis/fits.js';
import { resolveInput } from '../../analysis/inputs.js';
import type { cladeFitsKind } from '../../analysis/kinds/clades.js';
import { drafts, updateDraft } from '../../analysis/store.js';
import type { RunInput } from '../../analysis/types.js';
import { Card, DownloadButton, Warnings } from '../../components/card.js';
import { Choice, type Choices } from '../../components/fields.js';
import { createDraft } from '../../components/form-values.js';
import { useIsReport } from '../../components/hooks.js';
import { downloadTable, Table } from '../../components/table.js';
import { joinText, removeDuplicates } from '../../format.js';
import type { ResultProps } from '../result-props.js';
import { formatQuantityName, listCsvColumns, listPageColumns, listQuantityNames } from './columns.js';
import { showClade, useRowLimit } from './controls.js';
import { ForestPlot } from './forest-plot.js';
import { allowsLogScale, prefersLogScale } from './forest-scale.js';
import { useSortedTable } from './sorting.js';

type Props = ResultProps<typeof cladeFitsKind>;

/** Holds the chosen model, estimate, scale and order, so that the report and a saved analysis have them too. */
const displayDraftId = 'cladeDisplay';

function DisplaySelect({
  label,
  name,
  value,
  choices,
}: {
  label: string;
  name: string;
  value: string;
  choices: Choices;
}) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={value}
        onChange={({ currentTarget }) => updateDraft(displayDraftId, { [name]: currentTarget.value, scale: '' })}
      >
        {choices.map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

function ModelCard({
  analysis,
  run,
  model,
  models,
}: Props & { model: CladeRow['model']; models: CladeRow['model'][] }) {
  const { options, result } = run;
  const display = drafts.value[displayDraftId] ?? {};
  const modelRows = result.rows.filter((row) => row.model === model);
  const names = listQuantityNames(modelRows);
  const quantity =
    [display.quantity, 'netDiversification'].find((name) => name && names.includes(name)) ?? names[0] ?? '';
  const label = formatQuantityName(modelRows, quantity) || 'Estimate';
  const openRow = ({ cladeIndex, totalSpecies, stemAge }: CladeRow) => {
    const clades = resolveInput(analysis, run.inputs[0] as RunInput) as Clade[];
    const sampling = options.totalSpecies
      ? { coverage: 'partial', totalSpecies, [`scheme.${options.scheme ?? 'uniform'}`]: true }
      : { coverage: 'complete' };
    // In a set, the stem age is that of one tree only.
    const hasStemAge = options.fromStem && analysis.dataset.trees.length === 1;
    showClade(
      analysis.dataset,
      clades[cladeIndex] as Clade,
      createDraft({ ...sampling, stemAge: hasStemAge ? stemAge : undefined }),
    );
  };
  const hasWeights = models.length > 1;
  const pageColumns = listPageColumns({
    quantity,
    label,
    hasTotals: Boolean(options.totalSpecies),
    hasWeights,
    hasWarnings: modelRows.some(({ error, warnings }) => error || warnings.length > 0),
    openRow,
  });
  const { columns, rows } = useSortedTable(displayDraftId, pageColumns, modelRows);
  const { rowCount, button } = useRowLimit(rows.length);
  const plotRows = rows.flatMap((row) => {
    const estimate = row.estimates[quantity];
    return estimate ? { ...estimate, name: row.clade, open: () => openRow(row) } : [];
  });
  const allowsLog = allowsLogScale(plotRows);
  const isLog = allowsLog && (display.scale ? display.scale === 'log' : prefersLogScale(plotRows));
  const subject = formatModelTitle({ model });
  const downloadAll = () => downloadTable('Every clade and model', listCsvColumns(result.rows), result.rows);
  return (
    <Card
      title="Estimates by clade"
      subject={subject}
      actions={<DownloadButton format="CSV" subject="Every clade and model" onClick={downloadAll} />}
    >
      <Warnings warnings={result.warnings} />
      <div class="actions next-steps">
        {hasWeights && (
          <DisplaySelect
            label="Model"
            name="model"
            value={model}
            choices={models.map((name) => [name, formatModelTitle({ model: name })] as const)}
          />
        )}
        <DisplaySelect
          label="Estimate"
          name="quantity"
          value={quantity}
          choices={names.map((name) => [name, formatQuantityName(modelRows, name)] as const)}
        />
        {allowsLog && (
          <Choice
            type="checkbox"
            name="scale"
            label="Log scale"
            checked={isLog}
            onChange={(checked) => updateDraft(displayDraftId, { scale: checked ? 'log' : 'linear' })}
          />
        )}
      </div>
      {plotRows.length > 0 && <ForestPlot {...{ label, subject, isLog }} rows={plotRows} maxRowCount={rowCount} />}
      <Table
        title="Estimates by clade"
        subject={subject}
        columns={[...columns, ...listCsvColumns(modelRows)]}
        rows={rows}
        maxRowCount={rowCount}
        note={joinText([
          !useIsReport() && 'Click a heading to sort, and a clade to open it; Undo returns here.',
          hasWeights && 'The weight is this model’s among the models of its clade, by AICc.',
        ])}
      />
      {button}
    </Card>
  );
}

/** The page shows the chosen model, and the report every model. */
export function CladeFitsCard(props: Props) {
  const models = removeDuplicates(props.run.result.rows.map(({ model }) => model));
  const chosen = models.filter((model) => model === drafts.value[displayDraftId]?.model);
  const shown = useIsReport() ? models : [...chosen, ...models].slice(0, 1);
  return shown.map((model, index) => <ModelCard key={index} {...props} {...{ model, models }} />);
}
