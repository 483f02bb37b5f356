// Converts between the options of `simulate` and the fields of its form.
import type { ClockSimulation, Fit, ModelSimulation, PerTree, Sampling } from 'cladence';
import { findModel } from '../../analysis/catalog.js';
import { simulationFormId } from '../../analysis/open.js';
import { setDraft } from '../../analysis/store.js';
import type { Dataset, Draft, SimulationOptions } from '../../analysis/types.js';
import { createDraft, type FormValues, omitUndefined } from '../../components/form-values.js';
import type { SamplingFields } from '../../format.js';
import { formatSettings, parseSettings } from '../models/settings.js';
import { navigateTo } from '../route.js';

/** The field that selects a model: the simulated model itself, or one of the two waiting-time distributions. */
export type ModelPart = 'model' | 'speciation' | 'extinction';

/** The name of a list parameter's field ends with this. */
const listSuffix = '[]';

export const getParameterField = (part: ModelPart, model: string, name: string, isList: boolean) =>
  `${part}.${model}.${name}${isList ? listSuffix : ''}`;

function parseModel(values: FormValues, part: ModelPart) {
  const model = findModel(values.getText(part))?.model;
  const prefix = `${part}.${model}.`;
  const parameters = values
    .listSuffixes(prefix)
    .map((name) => [
      name.replace(listSuffix, ''),
      name.endsWith(listSuffix) ? (values.getNumbers(prefix + name) ?? []) : values.getRequiredNumber(prefix + name),
    ]);
  return model && { model, parameters: Object.fromEntries(parameters) };
}

function formatModel(part: ModelPart, choice: unknown): Draft {
  const { model, parameters = {} } = (choice ?? {}) as Partial<ModelSimulation>;
  if (!model) return {};
  const fields = Object.entries(parameters).map(([name, value]) => [
    getParameterField(part, model, name, Array.isArray(value)),
    value,
  ]);
  return createDraft({ [part]: model, ...Object.fromEntries(fields) });
}

function parseSampling(values: FormValues): Sampling | undefined {
  const scheme = values.getText('scheme') || 'complete';
  if (scheme === 'complete') return undefined;
  if (scheme === 'uniform')
    return { scheme, fraction: values.getPerTree('fraction') ?? values.getRequiredNumber('fraction') };
  return omitUndefined({
    scheme,
    totalSpecies: values.getRequiredNumber('totalSpecies'),
    cutoffAge: values.getNumber('cutoffAge'),
  }) as Sampling;
}

export async function parseSimulationOptions(values: FormValues): Promise<SimulationOptions> {
  const process =
    values.getText('process') === 'clocks'
      ? {
          speciation: parseModel(values, 'speciation'),
          extinction: parseModel(values, 'extinction'),
          mode: values.getText('mode'),
          complete: values.isChecked('complete') || undefined,
        }
      : {
          ...parseModel(values, 'model'),
          ...(await parseSettings(values, findModel(values.getText('model'))?.settingDescriptions ?? [])),
          sampling: parseSampling(values),
          stemAge: values.getNumber('stemAge'),
        };
  const size = {
    tips: values.getNumber('tips'),
    age: values.getNumber('age'),
    count: values.getRequiredNumber('count'),
  };
  return omitUndefined({ ...process, ...size, seed: values.getSeed() }) as SimulationOptions;
}

/** The inverse of `parseSimulationOptions`, but for the seed, so that simulating again gives new trees. */
export function formatSimulationOptions(options: Partial<ModelSimulation & ClockSimulation>): Draft {
  const { model, speciation, extinction, mode, complete, sampling, stemAge, tips = '', age = '', count } = options;
  return {
    ...createDraft({
      process: speciation ? 'clocks' : 'model',
      mode,
      complete,
      scheme: 'complete',
      ...sampling,
      stemAge: stemAge ?? '',
      tips,
      age,
      count,
    }),
    ...formatModel('model', options),
    ...formatModel('speciation', speciation),
    ...formatModel('extinction', extinction),
    ...formatSettings(options, findModel(model ?? '')?.settingDescriptions ?? []),
  };
}

/** Fills the form with a fit's estimates and settings, at the size and age of the shown tree. */
export function proposeSimulation(fit: Fit, { shownIndex, summary: { tips, height } }: Dataset): void {
  const pickShown = (values: PerTree | undefined) => (typeof values === 'object' ? values[shownIndex] : values);
  const fitted: SamplingFields = fit.sampling;
  const totalSpecies = pickShown(fitted.totalSpecies);
  // With a trait, a list of fractions is by state and not by tree.
  const fraction = (fit.traits ? fitted.fraction : pickShown(fitted.fraction)) ?? (totalSpecies && tips / totalSpecies);
  const hasAge = ['dated', 'diversity'].includes(findModel(fit.model)?.family ?? '') && fit.stemAge === undefined;
  const options = {
    ...fit,
    sampling: { ...fitted, fraction, totalSpecies, cutoffAge: pickShown(fitted.cutoffAge) } as Sampling,
    stemAge: pickShown(fit.stemAge),
    tips,
    age: (hasAge && height) || undefined,
  };
  // Blanks override the settings of an earlier simulation.
  const blanks = Object.fromEntries((findModel(fit.model)?.settingDescriptions ?? []).map(({ name }) => [name, '']));
  setDraft(simulationFormId, { ...blanks, ...formatSimulationOptions(options) });
  navigateTo('simulate');
}
