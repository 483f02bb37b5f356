// The true processes of the study of verdicts. A new model adds its scenario here.
import { api } from '../support/api.js';
import { withMeanAges, withMinimumBranch, withNoisyAges, withRoundedAges } from '../support/dating-error.js';
import { simulateFastCladeTree } from './fast-clade.js';

const simulateTree = (options, seed) => api.simulate({ ...options, seed }).trees[0];

/** Trees alternate between pure birth and extinction at half of speciation, with a mean branch of about 4. */
function simulateConstant(tips, seed) {
  const parameters = seed % 2 === 0 ? { lambda: 0.125, mu: 0 } : { lambda: 0.18, mu: 0.09 };
  return simulateTree({ model: 'birth-death', parameters, tips }, seed);
}

const createConstantScenario = (distort) => ({
  hypothesis: 'constant',
  simulate: (tips, seed) => distort(simulateConstant(tips, seed), seed),
});

const createEffectScenario = (hypothesis, getOptions) => ({
  hypothesis,
  simulate: (tips, seed) => simulateTree({ tips, ...getOptions(tips) }, seed),
});

/** A cycle with a period of 16. */
const covariateAges = Array.from({ length: 101 }, (_, index) => index / 2);
const covariate = { ages: covariateAges, values: covariateAges.map((age) => Math.sin((Math.PI * age) / 8)) };

/** Each has the true `hypothesis`, `simulate(tips, seed)`, and optionally the `options` of the comparison. */
export const verdictScenarios = {
  clean: createConstantScenario((tree) => tree),
  'mean-ages': createConstantScenario((tree, seed) => withMeanAges(tree, 4, seed)),
  'minimum-branch': createConstantScenario((tree) => withMinimumBranch(tree, 0.5)),
  'rounded-ages': createConstantScenario((tree) => withRoundedAges(tree, 1)),
  'noisy-ages': createConstantScenario((tree, seed) => withNoisyAges(tree, 0.1, seed)),
  'weibull-0.6': createEffectScenario('age', () => ({ model: 'weibull', parameters: { shape: 0.6, scale: 1 } })),
  'weibull-1.5': createEffectScenario('age', () => ({ model: 'weibull', parameters: { shape: 1.5, scale: 1 } })),
  coxian: createEffectScenario('age', () => ({ model: 'coxian', parameters: { rates: [4, 0.4], advance: [0.5] } })),
  protracted: createEffectScenario('protracted', () => ({
    model: 'protracted',
    parameters: { initiation: 0.5, completion: 0.1, extinction: 0.1 },
  })),
  'fast-clade': { hypothesis: 'lineage', simulate: (tips, seed) => simulateFastCladeTree({ tips, seed }).tree },
  decay: createEffectScenario('time', (tips) => ({
    model: 'yule-decay',
    parameters: { lambda1: (0.25 * Math.log(tips / 2)) / (1 - Math.exp(-2.5)), alpha: 0.25 },
    age: 10,
  })),
  'time-shift': createEffectScenario('time', (tips) => ({
    model: 'time-shifts',
    parameters: { lambda: [0.1, 0.3], mu: [0, 0], shiftAges: [10] },
    age: 10 + (Math.log(tips / 2) - 1) / 0.3,
  })),
  environment: {
    ...createEffectScenario('environment', (tips) => ({
      model: 'environment-dependent',
      covariate,
      parameters: { lambda: Math.log(tips / 2) / 45, alpha: 0.8, mu: 0, beta: 0 },
      age: 40,
    })),
    options: { covariate },
  },
  diversity: createEffectScenario('diversity', (tips) => ({
    model: 'diversity-dependent',
    parameters: { lambda: 1, mu: 0.1, capacity: tips },
    tips: undefined,
    age: 12,
  })),
};
