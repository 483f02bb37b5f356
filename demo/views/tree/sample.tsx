import { describeThinning, hasTreeWeights } from '../../analysis/dataset.js';
import { createPickEdit, setPooled, showTree, startEdit } from '../../analysis/edits.js';
import { rereadFile } from '../../analysis/open.js';
import type { Dataset } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { Choice, Field } from '../../components/fields.js';
import { Form } from '../../components/form.js';
import type { FormValues } from '../../components/form-values.js';
import { formatCount } from '../../format.js';
import { Term } from '../../help/term.js';

function SetControls({ dataset }: { dataset: Dataset }) {
  const { trees, shownIndex, pooled } = dataset;
  const pickShownTree = () => startEdit(createPickEdit(shownIndex, trees.length));
  const renderChoice = (isPooled: boolean, label: string, hint: string) => (
    <Choice
      type="radio"
      name="pooling"
      {...{ label, hint }}
      checked={pooled === isPooled}
      onChange={() => setPooled(dataset, isPooled)}
    />
  );
  return (
    <>
      <fieldset>
        <legend>
          Analyse the {formatCount(trees.length, 'tree')} <Term name="pooling">Explain</Term>
        </legend>
        {renderChoice(false, 'Each on its own', 'As a posterior sample needs.')}
        {renderChoice(true, 'Pooled', 'For separate clades or simulated trees.')}
      </fieldset>
      {hasTreeWeights(trees) && <p>The file gives each tree a weight, which summaries over trees use.</p>}
      <div class="actions">
        <label>
          Show tree{' '}
          <input
            type="number"
            min={1}
            max={trees.length}
            defaultValue={shownIndex + 1}
            onInput={({ currentTarget }) => showTree(dataset, currentTarget.valueAsNumber - 1)}
          />
        </label>
        <button type="button" onClick={pickShownTree}>
          Analyse only it
        </button>
      </div>
    </>
  );
}

export function SampleCard({ dataset }: { dataset: Dataset }) {
  const { source, file, trees, edits, isPosteriorSample, undatedTree } = dataset;
  // Edits of one tree refer to it and its nodes by index, which another burn-in would change.
  const canReread = file && !undatedTree && (trees.length > 1 || edits.length === 0);
  const reread = (values: FormValues) =>
    rereadFile(dataset, { burnin: values.getNumberOrPercent('burnin') ?? 0, thin: values.getNumber('thin') ?? 1 });
  if (undatedTree && trees.length > 1) {
    return (
      <Card title="Sample of dated trees">
        <p>Their ages vary by the dating error.</p>
        <SetControls dataset={dataset} />
      </Card>
    );
  }
  return (
    <Card title={isPosteriorSample ? 'Posterior sample' : 'Set of trees'}>
      {source.kind === 'file' && (
        <p>
          The file has {describeThinning(source)}. {!file && 'To change the burn-in, open it again.'}{' '}
          <Term name="burnin">Explain</Term>
        </p>
      )}
      {source.kind === 'file' && canReread && (
        <Form action="Apply" inline onSubmit={reread}>
          <Field label="Burn-in" name="burnin" initial={source.options.burnin} />
          <Field label="Keep one tree in" name="thin" initial={source.options.thin} />
        </Form>
      )}
      {trees.length > 1 && <SetControls dataset={dataset} />}
    </Card>
  );
}
