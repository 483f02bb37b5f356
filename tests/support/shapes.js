// Small trees as nested `{ label, length, children }`, for tests that work out their own answer or rewrite a tree.

/** A seeded stream of numbers in (0, 1). */
export function createRandom(seed) {
  let state = seed >>> 0;
  return () => {
    state = (state + 0x9e3779b9) >>> 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
    return (((bits ^ (bits >>> 15)) >>> 0) + 0.5) / 2 ** 32;
  };
}

export function shuffleItems(items, random) {
  return items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);
}

/** Joins random lineages, two at a time or, with probability `polytomies`, up to five. */
export function randomShape(tips, random, { polytomies = 0, length = random } = {}) {
  const lineages = Array.from({ length: tips }, (_, tip) => ({ label: `t${tip}`, length: length(), children: [] }));
  while (lineages.length > 1) {
    const count = Math.min(lineages.length, random() < polytomies ? 3 + Math.floor(3 * random()) : 2);
    const children = Array.from({ length: count }, () => lineages.splice(random() * lineages.length, 1)[0]);
    lineages.push({ label: '', length: length(), children });
  }
  return lineages[0];
}

const writeNode = ({ label, length, children }) =>
  `${children.length > 0 ? `(${children.map(writeNode)})` : ''}${label}:${length}`;

export const formatNewick = (shape) => `[&R]${writeNode(shape)};`;
export const formatUnrootedNewick = (shape) => `${writeNode(shape)};`;

export const listNodes = (shape) => [shape, ...shape.children.flatMap(listNodes)];
export const listTips = (shape) => listNodes(shape).filter(({ children }) => children.length === 0);
