// Expands the options of a comparison into the models to fit.
import type { Failure } from '../../errors.js';
import { settingDescriptions } from '../../generated/models.js';
import type { ModelChoice, ModelDescription, ModelName, ModelSettings, Sampling } from '../../models.js';
import {
  type CoreData,
  encodeScheme,
  encodeSpec,
  type ModelSpec,
  type ObservationScheme,
} from '../../options/model.js';
import { decodeScalarSettings } from '../../options/settings.js';
import { callCore, type Plan } from '../../runtime/plan.js';

/** @internal */
declare module '../../runtime/plan.js' {
  interface CoreCalls {
    listDefaultRows: CoreCall<
      { data: CoreData; scheme: ObservationScheme; models: ModelSpec[] },
      { specs: ModelSpec[]; failure: Failure | null }[]
    >;
  }
}

export interface CandidateOptions extends Omit<ModelSettings, 'sampling'> {
  models?: readonly (ModelName | ModelChoice)[] | undefined;
  sampling?: Sampling | readonly Sampling[] | undefined;
}

/** A model to fit, or one that the default table leaves out with `failure`. */
export interface Candidate {
  choice: ModelChoice;
  failure?: Failure;
}

type SharedSettings = Omit<CandidateOptions, 'models' | 'sampling'>;

// These say what the data are, so a model that cannot take them is left out instead of ignoring them.
const settingsOfEveryModel = ['condition', 'stemAge'];

/** Returns the settings among `shared` that the model of `description` takes. */
function selectSettings(shared: SharedSettings, description: ModelDescription | undefined): SharedSettings {
  const names = [...settingsOfEveryModel, ...(description?.settings ?? [])];
  return Object.fromEntries(Object.entries(shared).filter(([name]) => names.includes(name)));
}

function* listDefaultCandidates(
  data: CoreData,
  shared: ModelSettings,
  descriptions: ModelDescription[],
): Plan<Candidate[]> {
  const dataSettings = settingDescriptions.filter(({ name, changesData }) => changesData && shared[name] !== undefined);
  const choices = descriptions
    .filter(({ settings }) => dataSettings.every(({ name }) => settings.includes(name)))
    .map((description) => ({
      model: description.model,
      ...selectSettings(shared, description),
      sampling: shared.sampling,
    }));
  const rows = yield* callCore('listDefaultRows', {
    data,
    scheme: encodeScheme(shared),
    models: choices.map(encodeSpec),
  });
  return choices.flatMap((choice, index): Candidate[] => {
    const { specs = [], failure } = rows[index] ?? {};
    if (failure) return [{ choice, failure }];
    return specs.map(({ settings, fixed = {} }) => ({
      choice: { ...choice, ...decodeScalarSettings(settings), ...(Object.keys(fixed).length > 0 && { fixed }) },
    }));
  });
}

export function* listCandidates(
  data: CoreData,
  { models, sampling, ...shared }: CandidateOptions,
  descriptions: ModelDescription[],
): Plan<Candidate[]> {
  const schemes = [sampling].flat();
  if (!models) {
    const candidates: Candidate[] = [];
    for (const scheme of schemes) {
      candidates.push(...(yield* listDefaultCandidates(data, { ...shared, sampling: scheme }, descriptions)));
    }
    return candidates;
  }
  return models.flatMap((entry) => {
    const own: ModelChoice = typeof entry === 'string' ? { model: entry } : entry;
    const inherited = selectSettings(
      shared,
      descriptions.find(({ model }) => model === own.model),
    );
    const given = Object.fromEntries(Object.entries(own).filter(([, value]) => value !== undefined));
    return (own.sampling ? [own.sampling] : schemes).map((scheme) => ({
      choice: { model: own.model, ...inherited, ...given, sampling: scheme },
    }));
  });
}
