// The true processes of the coverage and adequacy studies, each at any size of tree.
import { api } from '../support/api.js';

const crownAge = 10;

/** Sets a dated model's rates, by bisection, so that its trees have `tips` tips on average. */
function createDatedScenario(choice, getParameters, checked) {
  return (tips) => {
    let [low, high] = [0, 4];
    while (high - low > 1e-9) {
      const rate = (low + high) / 2;
      const curves = api.ratesThroughTime({ ...choice, parameters: getParameters(rate), origin: crownAge });
      if (curves.expectedLineages.at(-1) < tips) low = rate;
      else high = rate;
    }
    return { choice, parameters: getParameters(low), size: { age: crownAge }, checked };
  };
}

const createForwardScenario = (choice, parameters, checked) => (tips) => ({
  choice,
  parameters,
  size: { tips },
  checked,
});
const withHalfExtinction = (lambda) => ({ lambda, mu: lambda / 2 });

/** `checked` names the parameters and derived values whose intervals are studied. */
export const scenarios = {
  yule: createDatedScenario({ model: 'yule' }, (lambda) => ({ lambda }), ['lambda']),
  'birth-death': createDatedScenario({ model: 'birth-death' }, withHalfExtinction, ['lambda', 'mu']),
  uniform: createDatedScenario(
    { model: 'birth-death', sampling: { scheme: 'uniform', fraction: 0.25 } },
    withHalfExtinction,
    ['lambda', 'mu'],
  ),
  diversified: (tips) => ({
    choice: { model: 'birth-death', sampling: { scheme: 'diversified', totalSpecies: 4 * tips } },
    parameters: withHalfExtinction(1),
    size: { tips },
    checked: ['lambda', 'mu'],
  }),
  'yule-decay': createDatedScenario({ model: 'yule-decay' }, (lambda1) => ({ lambda1, alpha: 0.2 }), [
    'lambda1',
    'alpha',
  ]),
  protracted: createDatedScenario(
    { model: 'protracted' },
    (initiation) => ({ initiation, completion: 1, extinction: 0.2 }),
    ['initiation', 'completion', 'meanDuration'],
  ),
  weibull: createForwardScenario({ model: 'weibull' }, { shape: 0.7, scale: 1 }, ['shape', 'scale']),
  coxian: createForwardScenario({ model: 'coxian', phases: 2 }, { rates: [4, 0.4], advance: [0.5] }, [
    'rates[0]',
    'rates[1]',
  ]),
};

const minTips = 5;

/** Trees of a scenario, without the few that are too small to fit. Each scenario and size has its own seed. */
export function simulateScenario(name, tips, count) {
  const { choice, parameters, size } = scenarios[name](tips);
  const seed = 1e6 * (1 + Object.keys(scenarios).indexOf(name)) + tips;
  const { trees } = api.simulate({ ...choice, parameters, ...size, count: 2 * count + 10, seed });
  return trees.filter((tree) => tree.tipCount >= minTips).slice(0, count);
}
