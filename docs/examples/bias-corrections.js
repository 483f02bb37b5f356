// Compares the estimators of birth-death rates, and searches for a correction as Beaulieu and O'Meara (2026) did.
// Usage: node docs/examples/bias-corrections.js [trees for each pair of true rates]
import { studyBias } from 'cladence';
import { roundNumber } from './statistics.js';

const { overall, formulas } = await studyBias({
  model: 'birth-death',
  grid: { lambda: [0.6, 0.8, 1], mu: [0, 0.2, 0.4] },
  ages: [4],
  replicates: Number(process.argv[2] ?? 200),
  bootstrapReplicates: 20,
  seed: 1,
});

console.table(
  overall.map(({ parameter, estimator, meanTrue, bias, standardError }) => ({
    parameter,
    estimator,
    meanTrue: roundNumber(meanTrue),
    bias: roundNumber(bias, 3),
    standardError: roundNumber(standardError, 3),
  })),
);
console.table(
  Object.entries(formulas).flatMap(([parameter, ranked]) =>
    ranked.slice(0, 3).map(({ formula, slope, intercept }) => ({
      parameter,
      multiplier: formula,
      slope: roundNumber(slope),
      intercept: roundNumber(intercept),
    })),
  ),
);
