// Distorts the node ages of a simulated tree as dating methods do. Each function returns a new, ultrametric tree.
import { parseTree } from './api.js';

/** A seeded generator of uniform and normal variates. */
export function createGenerator(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const uniform = () => {
    state = (state + 0x9e3779b9) | 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (((bits ^ (bits >>> 15)) >>> 0) + 0.5) / 2 ** 32;
  };
  return { uniform, normal: () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform()) };
}

export function getNodeAges({ parents, lengths }) {
  const ages = new Array(parents.length).fill(0);
  for (let node = parents.length - 1; node > 0; node--) ages[parents[node]] = ages[node] + lengths[node];
  return ages;
}

function listChildren({ parents }) {
  const children = Array.from(parents, () => []);
  for (let node = 1; node < parents.length; node++) children[parents[node]].push(node);
  return children;
}

/** Returns `tree` with the given node ages. `orderChildren` may permute each node's children. */
export function withAges(tree, ages, orderChildren = (children) => children) {
  const children = listChildren(tree);
  const texts = [];
  for (let node = ages.length - 1; node >= 0; node--) {
    const branches = orderChildren(children[node]).map((child) => `${texts[child]}:${ages[node] - ages[child]}`);
    texts[node] = branches.length > 0 ? `(${branches})` : tree.labels[node];
  }
  return parseTree(`${texts[0]};`);
}

function drawPoisson(mean, random) {
  let count = 0;
  const drawWait = () => -Math.log(random.uniform());
  for (let time = drawWait(); time < mean; time += drawWait()) count++;
  return count;
}

/**
 * Gives each branch a Poisson number of substitutions, `substitutions` on average, and returns `count` draws of the
 * node ages from their posterior under a strict clock and a pure-birth prior, with the crown age known.
 */
export function samplePosteriorAges(tree, { substitutions, seed, count, thin = 1 }) {
  const random = createGenerator(seed);
  const { parents, lengths } = tree;
  const totalLength = lengths.slice(1).reduce((sum, length) => sum + length, 0);
  const clockRate = (substitutions * (parents.length - 1)) / totalLength;
  const birthRate = tree.tipCount / totalLength;
  const counts = Array.from(lengths, (length, node) => (node > 0 ? drawPoisson(clockRate * length, random) : 0));
  const children = listChildren(tree);
  const ages = getNodeAges(tree);
  // A node's age adds to two branches and takes from one.
  const getLogDensity = (node, age) =>
    children[node].reduce(
      (sum, child) => sum + counts[child] * Math.log(age - ages[child]),
      counts[node] * Math.log(ages[parents[node]] - age) - (clockRate + birthRate) * age,
    );
  const updateAge = (node) => {
    const low = Math.max(...children[node].map((child) => ages[child]));
    const proposal = low + random.uniform() * (ages[parents[node]] - low);
    if (Math.log(random.uniform()) < getLogDensity(node, proposal) - getLogDensity(node, ages[node]))
      ages[node] = proposal;
  };
  const burnin = 100;
  const draws = [];
  for (let sweep = 1; draws.length < count; sweep++) {
    for (let node = 1; node < parents.length; node++) if (children[node].length > 0) updateAge(node);
    if (sweep > burnin && sweep % thin === 0) draws.push([...ages]);
  }
  return draws;
}

export function withMeanAges(tree, substitutions, seed) {
  const draws = samplePosteriorAges(tree, { substitutions, seed, count: 300 });
  return withAges(
    tree,
    draws[0].map((_, node) => draws.reduce((sum, ages) => sum + ages[node], 0) / draws.length),
  );
}

/** Makes each node at least `minLength` older than its children. */
export function withMinimumBranch(tree, minLength) {
  const ages = getNodeAges(tree);
  for (let node = ages.length - 1; node > 0; node--) {
    ages[tree.parents[node]] = Math.max(ages[tree.parents[node]], ages[node] + minLength);
  }
  return withAges(tree, ages);
}

/** Rounds each split's age to a positive multiple of `step`. */
export function withRoundedAges(tree, step) {
  return withAges(
    tree,
    getNodeAges(tree).map((age) => (age > 0 ? Math.max(Math.round(age / step), 1) * step : 0)),
  );
}

/** Multiplies each age by lognormal noise of standard deviation `sd`, redrawn until the node is below its parent. */
export function withNoisyAges(tree, sd, seed) {
  const random = createGenerator(seed);
  const trueAges = getNodeAges(tree);
  const ages = [...trueAges];
  for (let node = 1; node < ages.length; node++) {
    const parentAge = ages[tree.parents[node]];
    do ages[node] = Math.min(trueAges[node], parentAge) * Math.exp(sd * random.normal());
    while (ages[node] >= parentAge);
  }
  return withAges(tree, ages);
}
