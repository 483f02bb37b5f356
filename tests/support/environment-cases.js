import { createRandom } from './shapes.js';
import { simulateVariedTree } from './varied-trees.js';

/** Returns a random walk of 10 to 300 steps, with a trend, that spans an age of 1. */
function drawCovariate(seed) {
  const random = createRandom(1e6 + seed);
  for (let skipped = 0; skipped < 5; skipped++) random();
  const stepCount = Math.round(10 * 30 ** random());
  const drift = (2 * random() - 1) / Math.sqrt(stepCount);
  const ages = Array.from({ length: stepCount + 1 }, (_, step) => (1.1 * step) / stepCount);
  let value = 10 * random();
  return { ages, values: ages.map(() => (value += drift + random() - 0.5)) };
}

/** Returns varied tree `index` with its sampling and a covariate. At its height of 1, an exponent of age is a log ratio. */
export function drawEnvironmentCase(api, index) {
  const { tree, sampling } = simulateVariedTree(api, index);
  return {
    tree: api.rescale(tree, { factor: 1 / api.summarize(tree).height }),
    sampling,
    covariate: drawCovariate(index),
  };
}
