// The lineage models by brute force: Runge-Kutta steps for E and D together, along each branch in turn.

const classQuantiles = {
  1: [0],
  2: [-0.6744897501960817, 0.6744897501960817],
  3: [-0.967421566101701, 0, 0.967421566101701],
};

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Returns the types, each with its state, class and rates, and their generator. */
function createTypes({ lambda, mu, transition = [], sigma = 0, shiftRate = 0 }, stateCount, classes) {
  const getStateRate = (rates, state) => (Array.isArray(rates) ? rates[state] : rates);
  const types = Array.from({ length: stateCount }, (_, state) =>
    classQuantiles[classes].map((quantile, rateClass) => ({
      state,
      rateClass,
      lambda: getStateRate(lambda, state) * Math.exp(sigma * quantile),
      mu: getStateRate(mu, state) * Math.exp(sigma * quantile),
    })),
  ).flat();
  const getRate = (from, to) => {
    if (from.state === to.state) return shiftRate / classes;
    if (from.rateClass !== to.rateClass) return 0;
    return transition[from.state * (stateCount - 1) + to.state - Number(to.state > from.state)] ?? transition[0];
  };
  const applyGenerator = (values, row) =>
    sum(types.map((to, column) => getRate(types[row], to) * (values[column] - values[row])));
  return { types, applyGenerator };
}

function integrate(computeSlope, start, duration, stepCount) {
  const width = duration / stepCount;
  const advance = (values, slopes, share) => values.map((value, index) => value + share * width * slopes[index]);
  let values = start;
  for (let step = 0; step < stepCount; step++) {
    const first = computeSlope(values);
    const second = computeSlope(advance(values, first, 0.5));
    const third = computeSlope(advance(values, second, 0.5));
    const fourth = computeSlope(advance(values, third, 1));
    const slopes = first.map((slope, index) => slope + 2 * (second[index] + third[index]) + fourth[index]);
    values = advance(values, slopes, 1 / 6);
  }
  return values;
}

/**
 * The log-likelihood of an ultrametric tree. `getFraction(node, state)` is the sampled fraction on the branch above
 * `node`. `getWeight(node, type)` multiplies D at a node, so that ratios of likelihoods give posterior means.
 */
export function computeNaiveLogLikelihood(tree, options, { getFraction = () => 1, getWeight = () => 1 } = {}) {
  const { parameters, classes, traits = {}, stemAge, condition } = options;
  const states = [...new Set(Object.values(traits).filter((state) => state !== null))].sort();
  const { types, applyGenerator } = createTypes(parameters, Math.max(states.length, 1), classes);
  const computeSlope = (values) => {
    const [extinct, density] = [values.slice(0, types.length), values.slice(types.length)];
    return [
      ...types.map(
        ({ lambda, mu }, i) => mu - (lambda + mu - lambda * extinct[i]) * extinct[i] + applyGenerator(extinct, i),
      ),
      ...types.map(
        ({ lambda, mu }, i) => (2 * lambda * extinct[i] - lambda - mu) * density[i] + applyGenerator(density, i),
      ),
    ];
  };
  const propagate = (values, duration) => integrate(computeSlope, values, duration, Math.ceil(50 * duration));
  const computeExtinction = (node, age) =>
    propagate([...types.map(({ state }) => 1 - getFraction(node, state)), ...types.map(() => 0)], age).slice(
      0,
      types.length,
    );
  const propagateDensity = (node, { age, density }, duration) =>
    propagate([...computeExtinction(node, age), ...density], duration).slice(types.length);

  const visit = (node) => {
    const children = [...tree.parents.keys()].filter((child) => tree.parents[child] === node);
    const observed = traits[tree.labels[node]] ?? null;
    let density = types.map(({ state, lambda }) =>
      children.length > 0
        ? lambda ** (children.length - 1)
        : getFraction(node, state) * Number(observed === null || observed === states[state]),
    );
    let age = 0;
    for (const child of children) {
      const below = visit(child);
      const atTop = propagateDensity(child, below, tree.lengths[child]);
      density = density.map((value, index) => value * atTop[index]);
      age = below.age + tree.lengths[child];
    }
    return { age, density: density.map((value, index) => value * getWeight(node, types[index])) };
  };

  const crown = visit(0);
  const density = stemAge ? propagateDensity(0, crown, stemAge - crown.age) : crown.density;
  const survival = computeExtinction(0, stemAge ?? crown.age).map((value) => (condition === 'none' ? 1 : 1 - value));
  return Math.log(
    sum(density) / sum(types.map(({ lambda }, i) => (stemAge ? survival[i] : lambda * survival[i] ** 2))),
  );
}
