// How often the default fit of diversity-dependent finds the best maximum, and how long it takes.
// Usage: node tests/studies/diversity.js [trees] [most species] [first tree]
import { load } from 'cladence/sync';
import { createRandom } from '../support/shapes.js';
import { simulateVariedTree } from '../support/varied-trees.js';

const api = await load();
const model = 'diversity-dependent';
const [treeCount = 100, maxSpecies = 100, firstIndex = 0] = process.argv.slice(2).map(Number);

/** Every third tree is from the model itself. Diversified sampling, which it does not take, becomes complete. */
function drawCase(index) {
  const { tree, sampling } = simulateVariedTree(api, index, maxSpecies);
  const species = sampling.totalSpecies ?? tree.tipLabels.length / (sampling.fraction ?? 1);
  if (index % 3 > 0) {
    return { tree, sampling: sampling.scheme === 'diversified' || species > maxSpecies ? undefined : sampling };
  }
  const random = createRandom(index + 1000);
  const draw = (low, high) => low * (high / low) ** random();
  const parameters = { lambda: 1, mu: draw(0.01, 0.6), capacity: draw(20, maxSpecies) };
  const uniform = index % 2 ? { scheme: 'uniform', fraction: 0.7 } : undefined;
  const [simulated] = api.simulate({ model, parameters, sampling: uniform, age: draw(6, 30), seed: index }).trees;
  return { tree: simulated, sampling: uniform };
}

const times = [];
let missCount = 0;
for (let index = firstIndex; index < firstIndex + treeCount; index++) {
  const { tree, sampling } = drawCase(index);
  const start = process.cpuUsage();
  const fit = api.fit(tree, { model, sampling });
  times.push(process.cpuUsage(start).user / 1000);
  const best = api.fit(tree, { model, sampling, extraStarts: 12 });
  if (best.logLikelihood - fit.logLikelihood < 0.01) continue;
  missCount++;
  console.log(
    index,
    fit.tips,
    sampling?.scheme,
    best.logLikelihood - fit.logLikelihood,
    fit.parameters,
    best.parameters,
  );
}
times.sort((a, b) => a - b);
console.log(`${missCount} of ${treeCount} fits were over 0.01 below the best of 12 more starts.`);
console.log(`Milliseconds: median ${times[treeCount >> 1]}, greatest ${times.at(-1)}.`);
