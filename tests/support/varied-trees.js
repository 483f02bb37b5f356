// Trees of many kinds and sizes, for studies that must not be tuned to one.
import { createRandom } from './shapes.js';

const sources = [
  (draw) => ({ model: 'yule', parameters: { lambda: 1 }, age: draw(2, 6) }),
  (draw) => ({ model: 'birth-death', parameters: { lambda: 1, mu: draw(0.3, 0.99) } }),
  (draw) => ({
    model: 'birth-death-burst',
    parameters: { lambda0: 0.6, lambda1: draw(1, 20), alpha: draw(1, 10), mu: draw(0.05, 0.6) },
    age: draw(3, 12),
  }),
  (draw) => ({ model: 'yule-decay', parameters: { lambda1: draw(1, 5), alpha: draw(0.2, 1) }, age: draw(3, 8) }),
  (draw) => ({
    model: 'protracted',
    parameters: { initiation: 1, completion: draw(0.02, 5), extinction: draw(0.1, 0.95) },
  }),
  (draw) => ({
    model: 'episodic',
    shiftAges: [draw(0.3, 3)],
    parameters: { lambda: [draw(0.2, 2), draw(0.2, 2)], mu: [0.1, 0.2] },
    age: 7,
  }),
  (draw) => ({ model: 'weibull', parameters: { shape: draw(0.4, 3), scale: 1 } }),
  (draw) => ({
    model: 'coxian',
    parameters: { rates: [draw(5, 200), draw(1, 5), draw(0.02, 1)], advance: [draw(0.7, 1), draw(0.2, 0.9)] },
  }),
  (draw) => ({
    model: 'coxian-extinction',
    parameters: { rates: [draw(2, 10), draw(0.2, 2)], advance: [draw(0.3, 0.9)], mu: draw(0.02, 0.3) },
  }),
];

/** Tree `index` of an infinite sequence: 10 to `maxTips` tips, in a unit of time from 0.01 to 100, with a sampling to fit. */
export function simulateVariedTree(api, index, maxTips = 2000) {
  const random = createRandom(index + 1);
  for (let skipped = 0; skipped < 5; skipped++) random();
  const draw = (low, high) => low * (high / low) ** random();
  const tips = Math.round(draw(10, maxTips));
  const [tree] = api.simulate({ ...sources[index % sources.length](draw), tips, seed: index }).trees;
  const totalSpecies = Math.round(tips * draw(1.1, 10));
  const sampling = [
    { scheme: 'complete' },
    { scheme: 'uniform', fraction: tips / totalSpecies },
    { scheme: 'diversified', totalSpecies },
    { scheme: 'count', totalSpecies },
  ][index % 4];
  return { tree: api.rescale(tree, { factor: draw(0.01, 100) }), sampling };
}
