import { settingDescriptions } from './generated/models.js';
import type { ModelChoice, Sampling } from './models.js';
import { flattenParameters } from './parameters.js';

function describeSampling(sampling: Sampling | undefined): string[] {
  if (!sampling || sampling.scheme === 'complete') return [];
  const { scheme, ...values } = sampling;
  return [[scheme, ...Object.values(values).map((value) => [value].flat().join(':'))].join(' ')];
}

/**
 * Returns a name that tells the rows of a comparison apart, such as `coxian phases=4` or `time-dependent beta=0`: the
 * model, its settings, its fixed parameters and its sampling. Traits, covariates and clades are not spelt out.
 */
export function describeFit(fit: ModelChoice): string {
  const settings = settingDescriptions.flatMap(({ name, kind }) => {
    const value = fit[name];
    if (kind === 'boolean') return value ? [name] : [];
    const numbers = [value].flat().filter((entry) => typeof entry === 'number');
    return numbers.length > 0 ? [`${name}=${numbers.join(':')}`] : [];
  });
  const fixed = Object.entries(flattenParameters(fit.fixed ?? {}))
    .filter(([, value]) => typeof value === 'number')
    .map(([label, value]) => `${label}=${value}`);
  return [fit.model, ...settings, ...fixed, ...describeSampling(fit.sampling)].join(' ');
}
