// The summary statistics that the examples share.

export const computeMean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export const computeQuantile = (values, probability) =>
  values.toSorted((a, b) => a - b)[Math.round(probability * (values.length - 1))];

export const roundNumber = (value, digits = 2) => Number(value.toFixed(digits));
