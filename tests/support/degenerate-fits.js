// The properties that every fit to a degenerate case must have.
import { attemptCall, createDegenerateCase } from './degenerate-cases.js';

const tolerance = 1e-5;

/** Settings that make a model a special case of itself without them. */
const restrictions = { classes: 1, equalTransitions: true, phases: 2 };
/** Settings that make it more general. */
const extensions = { allowDecline: true, separateExtinction: true };

/** A waiting-time model takes an internal branch of length 0 as a short one, so no dated model is nested in it then. */
function isNestingExact({ hasZeroBranch, models }, inner, outer) {
  const isWaitingTime = (name) => models.find(({ options }) => options.model === name)?.family === 'waiting-time';
  return !hasZeroBranch || isWaitingTime(inner) === isWaitingTime(outer);
}

/** Without a warning, a maximum is unique and so must not depend on the unit of time. */
function checkUnitInvariance(api, degenerateCase, fit) {
  const { index, unit, tipCount, options } = degenerateCase;
  if (unit === 1 || fit.warnings.length > 0 || fit.fitScale === false) return [];
  const { tree, models } = createDegenerateCase(api, index, 1);
  const expected = api.fit(tree, models.find(({ options }) => options.model === fit.model).options).logLikelihood;
  const splitCount = tipCount - (options.stemAge ? 1 : 2);
  const difference = fit.logLikelihood + splitCount * Math.log(unit) - expected;
  return Math.abs(difference) < 0.01 ? [] : [`${fit.model} differs by ${difference} from its fit in another unit`];
}

/** Fits each model of `degenerateCase`, and returns a description of each fault. */
export function checkFits(api, degenerateCase) {
  const { tree, models } = degenerateCase;
  const faults = [];
  const fitModel = (options) => {
    const fit = attemptCall(faults, options.model, () => api.fit(tree, options));
    if (!fit) return undefined;
    const error = api.logLikelihood(tree, { ...options, parameters: fit.parameters }) - fit.logLikelihood;
    if (!(Math.abs(error) < tolerance)) faults.push(`${options.model} is ${error} off the value at its estimates`);
    return fit;
  };
  const checkNesting = (inner, outer, description) => {
    const excess = inner?.logLikelihood - outer?.logLikelihood;
    if (excess > tolerance) faults.push(`${description}: the nested model is higher by ${excess}`);
  };
  const fits = Object.fromEntries(models.map(({ options }) => [options.model, fitModel(options)]));
  for (const { options, settings, nestedModels } of models) {
    const { model } = options;
    if (!fits[model]) continue;
    faults.push(...checkUnitInvariance(api, degenerateCase, fits[model]));
    for (const inner of nestedModels) {
      if (isNestingExact(degenerateCase, inner, model)) checkNesting(fits[inner], fits[model], `${inner} in ${model}`);
    }
    for (const name of settings) {
      const fitVariant = (values) => fitModel({ ...options, [name]: values[name] });
      if (name in restrictions) checkNesting(fitVariant(restrictions), fits[model], `${name} of ${model}`);
      if (name in extensions) checkNesting(fits[model], fitVariant(extensions), `${name} of ${model}`);
    }
  }
  return faults;
}
