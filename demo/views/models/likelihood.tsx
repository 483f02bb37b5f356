import { profileKind, surfaceKind } from '../../analysis/kinds/checks.js';
import { findRun, isRunPending, startRun } from '../../analysis/runs.js';
import { createSurfaceChart, surfaceLevels } from '../../charts/fit.js';
import { createLikelihoodChart } from '../../charts/shape.js';
import { Card } from '../../components/card.js';
import { Select } from '../../components/fields.js';
import { Figure } from '../../components/figure.js';
import { Form } from '../../components/form.js';
import { FieldError, type FormValues } from '../../components/form-values.js';
import { useIsReport } from '../../components/hooks.js';
import { formatList, formatPercent } from '../../format.js';
import { useQuantities } from './fit.js';
import type { FitContext } from './fit-context.js';

/** Above this many parameters, a surface has fewer points. */
const maxFastParameterCount = 4;

export function LikelihoodCard(context: FitContext) {
  const { analysis, fit, title, inputs, reference } = context;
  const quantities = useQuantities(context);
  const isReport = useIsReport();
  const curves = isReport ? undefined : findRun(analysis, profileKind, ...inputs)?.result.curves;
  const surface = findRun(analysis, surfaceKind, ...inputs)?.result.surface;
  const choices = quantities.filter(({ isDerived }) => !isDerived).map(({ name, label }) => [name, label] as const);
  const [xName, yName] = surface?.parameters ?? choices.map(([name]) => name);
  const mapSurface = (values: FormValues) => {
    const parameters = [values.getText('x'), values.getText('y')];
    if (parameters[0] === parameters[1]) throw new FieldError('y', 'must differ from “Across”.');
    return startRun({
      kind: surfaceKind,
      inputs,
      options: { parameters, points: fit.parameterCount <= maxFastParameterCount ? 41 : 21 },
    });
  };
  const labels = new Map(choices);
  return (
    <Card title="Likelihood" subject={title}>
      {curves && (
        <div class="figures small">
          {quantities.map(({ name, label, estimate, isRaw }) => {
            const curve = curves[name];
            if (!curve || isRaw) return null;
            const createChart = () =>
              createLikelihoodChart(label, curve.values, curve.logLikelihood, estimate, fit.logLikelihood);
            return (
              <Figure
                key={name}
                title={`Profile: ${label}`}
                heading={label}
                subject={title}
                small
                createChart={createChart}
                dependencies={[curve, label]}
              />
            );
          })}
        </div>
      )}
      {choices.length > 1 && (
        <Form
          id={`surface ${reference.key}`}
          action="Map the surface"
          inline
          busy={isRunPending(surfaceKind, inputs)}
          onSubmit={mapSurface}
        >
          <Select label="Across" name="x" choices={choices} initial={xName} />
          <Select label="Up" name="y" choices={choices} initial={yName} />
        </Form>
      )}
      {surface && (
        <div class="figures">
          <Figure
            title="Likelihood surface"
            subject={title}
            note={`Joint regions of ${formatList(surfaceLevels.map(formatPercent))} confidence, maximised over any other parameters.`}
            createChart={() =>
              createSurfaceChart(
                fit,
                surface,
                surface.parameters.map((name) => labels.get(name) ?? name),
              )
            }
            dependencies={[surface]}
          />
        </div>
      )}
    </Card>
  );
}
