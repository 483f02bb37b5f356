import { catalog, findModel } from '../../analysis/catalog.js';
import { simulationKind } from '../../analysis/kinds/simulation.js';
import { simulationFormId } from '../../analysis/open.js';
import { isRunPending, startRun } from '../../analysis/runs.js';
import type { SimulationOptions } from '../../analysis/types.js';
import { Card } from '../../components/card.js';
import { Checkbox, type Choices, Field, SeedField, Select } from '../../components/fields.js';
import { Form, useForm } from '../../components/form.js';
import { ModelFields, SamplingFields } from './model-fields.js';
import { formatSimulationOptions, parseSimulationOptions } from './options.js';

const defaultModel = 'birth-death';

const processChoices: Choices = [
  ['model', 'A model'],
  ['clocks', 'Two waiting times'],
];

const modeChoices: Choices = [
  ['symmetric', 'Both daughters are new'],
  ['asymmetric', 'The mother lives on, and keeps her age'],
];

function ProcessFields() {
  const { fields } = useForm();
  if (fields.process !== 'clocks') {
    const model = findModel(fields.model ?? defaultModel);
    return (
      <>
        <ModelFields part="model" label="Model" models={catalog.value} initial={defaultModel} />
        {model && <SamplingFields model={model} />}
        <Field label="Stem age" name="stemAge" hint="Leave blank to start at the crown." />
      </>
    );
  }
  // A model that takes incomplete sampling has its own extinction, and so is more than a waiting-time distribution.
  const models = catalog.value.filter(
    ({ family, samplingSchemes }) => family === 'waiting-time' && !samplingSchemes.includes('uniform'),
  );
  return (
    <>
      <ModelFields part="speciation" label="Time to speciation" models={models} initial="weibull" />
      <ModelFields part="extinction" label="Time to extinction" models={models} initial="" noneLabel="No extinction" />
      <Select label="At a split" name="mode" choices={modeChoices} />
      <Checkbox name="complete" label="Keep extinct lineages" />
    </>
  );
}

export function SimulationForm({ lastOptions }: { lastOptions: SimulationOptions | undefined }) {
  return (
    <Card title="Settings">
      <Form
        id={simulationFormId}
        defaults={lastOptions && formatSimulationOptions(lastOptions)}
        action="Simulate"
        busy={isRunPending(simulationKind, [])}
        onSubmit={async (values) =>
          startRun({ kind: simulationKind, inputs: [], options: await parseSimulationOptions(values) })
        }
      >
        <Select label="Simulate from" name="process" choices={processChoices} />
        <ProcessFields />
        <div class="pairs">
          <Field label="Tips" name="tips" initial={100} />
          <Field label="Age" name="age" />
          <Field label="Trees" name="count" initial={100} />
          <SeedField />
        </div>
        <small>Give the tips or the age. Birth-death and protracted models also take both.</small>
      </Form>
    </Card>
  );
}
