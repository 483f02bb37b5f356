/** Each pair of tips with the distance between them, which neither the root nor the order of children changes. */
export function computeTipDistances({ parents, lengths, labels }) {
  const tips = [...parents.keys()].filter((node) => parents[node + 1] !== node);
  const distances = {};
  for (const first of tips) {
    for (const second of tips.filter((tip) => labels[tip] > labels[first])) {
      let sum = 0;
      for (let [low, high] = [first, second]; low !== high; high = parents[high]) {
        if (low > high) [low, high] = [high, low];
        sum += lengths[high];
      }
      distances[`${labels[first]} ${labels[second]}`] = sum;
    }
  }
  return distances;
}

/** All that a tree holds, as plain data. */
export const getTreeContent = ({ parents, lengths, labels, annotations }) => ({
  parents,
  lengths,
  labels,
  annotations,
});

/** A dated caterpillar whose steps are 1 long. */
export function createCaterpillarText(tips) {
  const steps = Array.from({ length: tips - 1 }, (_, step) => `,t${step + 1}:${step + 1}):1`);
  return `${'('.repeat(tips - 1)}t0:1${steps.join('')};`;
}
