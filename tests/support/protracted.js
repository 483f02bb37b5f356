// The protracted likelihood under count sampling, by fixed Runge-Kutta steps and plain running sums.
// It shares nothing with the core, and is slow.

export function computeProtractedReference(branchingTimes, { initiation: b, completion: c, extinction: mu }, species) {
  const computeDerivative = ([u, v, w]) => [
    c * w + (b - c - mu) * u - b * u * u,
    c * w + (b - c - mu) * v - b * v * v,
    b * v * (1 - w) - mu * w,
    b * u,
  ];
  const addScaled = (state, direction, step) => state.map((value, i) => value + step * direction[i]);
  const ages = [...branchingTimes].sort((x, y) => x - y);
  const missing = species - ages.length - 1;
  const placements = Array.from({ length: missing + 1 }, (_, count) => (count === 0 ? 1 : 0));
  let [state, previousAge, total] = [[0, 1, 1, 0], 0, 0];
  ages.forEach((age, index) => {
    const steps = Math.ceil((age - previousAge) * 50 * (b + c + mu));
    const step = (age - previousAge) / steps;
    for (let stepIndex = 0; stepIndex < steps; stepIndex++) {
      const k1 = computeDerivative(state);
      const k2 = computeDerivative(addScaled(state, k1, step / 2));
      const k3 = computeDerivative(addScaled(state, k2, step / 2));
      const k4 = computeDerivative(addScaled(state, k3, step));
      state = state.map((value, i) => value + (step / 6) * (k1[i] + 2 * k2[i] + 2 * k3[i] + k4[i]));
    }
    previousAge = age;
    const isCrown = index === ages.length - 1;
    total += isCrown ? -2 * state[3] : Math.log(b * state[0]) - state[3];
    for (let factor = 0; factor < (isCrown ? 4 : 2); factor++) {
      for (let count = 1; count <= missing; count++) placements[count] -= Math.expm1(-state[3]) * placements[count - 1];
    }
  });
  for (let count = 1; count <= missing; count++) total -= Math.log((ages.length + 1 + count) / count);
  return total + Math.log(placements[missing]);
}
