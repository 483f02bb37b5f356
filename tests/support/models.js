// One plausible set of parameters for every model, and small statistical helpers.
import { api } from './api.js';

export const datedModels = [
  { model: 'yule', parameters: { lambda: 0.8 } },
  { model: 'critical', parameters: { lambda: 3 } },
  { model: 'birth-death', parameters: { lambda: 1.4, mu: 0.7 } },
  { model: 'yule-decay', parameters: { lambda1: 2, alpha: 0.6 } },
  { model: 'yule-burst', parameters: { lambda0: 0.4, lambda1: 3, alpha: 2 } },
  { model: 'critical-burst', parameters: { mu: 0.5, lambda1: 2.5, alpha: 1 } },
  { model: 'birth-death-burst', parameters: { lambda0: 0.9, lambda1: 3, alpha: 2, mu: 0.5 } },
  {
    model: 'episodic',
    shiftAges: [1],
    massExtinctionAges: [2],
    parameters: { lambda: [0.8, 1.5], mu: [0.4, 0.3], survival: [0.3] },
  },
  { model: 'protracted', parameters: { initiation: 1.4, completion: 1, extinction: 0.5 } },
];

export const waitingTimeModels = [
  { model: 'exponential', parameters: { rate: 0.8 } },
  { model: 'weibull', parameters: { shape: 0.7, scale: 1.3 } },
  { model: 'coxian', phases: 2, parameters: { rates: [4, 0.4], advance: [0.7] } },
  { model: 'coxian-decreasing', parameters: { x: 0.6, y: 0.3, z: 5 } },
  { model: 'coxian-increasing', parameters: { x: 0.5, y: 0.9, z: 4 } },
];

export const extinctionModel = {
  model: 'coxian-extinction',
  phases: 2,
  parameters: { rates: [4, 0.7], advance: [0.6], mu: 0.4 },
};

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export function computeStandardError(values) {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

export const quantile = (values, share) => [...values].sort((a, b) => a - b)[Math.round(share * (values.length - 1))];

/** Entries such as `['rates[0]', 4]`. */
export const listFlatEntries = (parameters) =>
  Object.entries(parameters).flatMap(([name, value]) =>
    Array.isArray(value) ? value.map((item, index) => [`${name}[${index}]`, item]) : [[name, value]],
  );

export function withValue(parameters, label, value) {
  const [name, index] = label.split(/[[\]]/);
  return { ...parameters, [name]: index === undefined ? value : parameters[name].with(Number(index), value) };
}

export const simulateTree = (options) => api.simulate({ seed: 1, ...options }).trees[0];
