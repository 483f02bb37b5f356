import { signal } from '@preact/signals';
import { describeModels, type ModelDescription } from 'cladence';
import { startFirstWorker } from './first-worker.js';

export type SettingDescription = ModelDescription['settingDescriptions'][number];

/** The library's model declarations, from which forms and citations are generated. */
export const catalog = signal<ModelDescription[]>([]);

let request: Promise<ModelDescription[]> | undefined;

/** Fills `catalog` once. After a failure, the next call tries again. */
export async function loadCatalog(): Promise<void> {
  request ??= startFirstWorker().then(() => describeModels());
  try {
    catalog.value = await request;
  } catch (error) {
    request = undefined;
    throw error;
  }
}

export const findModel = (model: string) => catalog.value.find((entry) => entry.model === model);

/** Returns each setting of `models` once. */
export function listSettings(models: readonly ModelDescription[] = catalog.value): SettingDescription[] {
  const settings = models.flatMap(({ settingDescriptions }) => settingDescriptions);
  return [...new Map(settings.map((setting) => [setting.name, setting])).values()];
}

/** Returns the settings of `choice.model` to which `choice` gives a value. */
export function listSettingValues(choice: { model: string }): (SettingDescription & { value: unknown })[] {
  const values: Record<string, unknown> = choice;
  return (findModel(choice.model)?.settingDescriptions ?? [])
    .map((setting) => ({ ...setting, value: values[setting.name] }))
    .filter(({ value }) => value !== undefined);
}
