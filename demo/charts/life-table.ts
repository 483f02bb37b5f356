import type { Tree } from 'cladence';
import { yieldPeriodically } from '../scheduling.js';

const nodesPerCheck = 10_000;
const binCount = 240;
const binsPerHazardClass = 12;
const minSplitsPerClass = 4;

/** Nonparametric estimates for the time to speciation. A terminal branch is a right-censored observation. */
export interface LifeTable {
  maxLength: number;
  /** The share of lineages that have not split, at each age. */
  survival: { x: number[]; y: number[] };
  /** Splits per unit of time at risk, in classes of age. */
  hazard: { x: number[]; y: number[] };
}

/** Calls `visit` for each branch below the crown, passing through single-child nodes as the models do. */
export async function forEachBranch(
  tree: Tree,
  visit: (length: number, splits: boolean, startDepth: number) => void,
): Promise<void> {
  const { parents, lengths } = tree;
  const children = new Int32Array(parents.length);
  for (let node = 1; node < parents.length; node++) (children[parents[node] as number] as number)++;
  let crown = 0;
  while (children[crown] === 1) crown++;
  const depths = new Float64Array(parents.length);
  let branchLength = 0;
  for (let node = crown + 1; node < parents.length; node++) {
    if ((node - crown) % nodesPerCheck === 1) await yieldPeriodically();
    branchLength += lengths[node] as number;
    const depth = (depths[parents[node] as number] as number) + (lengths[node] as number);
    depths[node] = depth;
    if (children[node] === 1) continue;
    visit(branchLength, children[node] !== 0, depth - branchLength);
    branchLength = 0;
  }
}

export async function computeLifeTable(trees: readonly Tree[]): Promise<LifeTable> {
  let [minLength, maxLength, atRisk] = [Infinity, 0, 0];
  for (const tree of trees) {
    await forEachBranch(tree, (length) => {
      if (length > 0) minLength = Math.min(minLength, length);
      maxLength = Math.max(maxLength, length);
      atRisk++;
    });
  }
  const first = Math.min(Math.max(minLength, maxLength / 1e4), maxLength / 10);
  const growth = Math.log(maxLength / first) / (binCount - 1);
  const bins = Array.from({ length: binCount }, (_, bin) => ({
    from: bin === 0 ? 0 : first * Math.exp(growth * (bin - 1)),
    to: first * Math.exp(growth * bin),
    splits: 0,
    ends: 0,
    exposure: 0,
  }));
  for (const tree of trees) {
    await forEachBranch(tree, (length, splits) => {
      const bin = bins[Math.min(Math.max(Math.ceil(Math.log(length / first) / growth), 0), binCount - 1)];
      if (!bin) return;
      if (splits) bin.splits++;
      bin.ends++;
      bin.exposure += length - bin.from;
    });
  }

  const table: LifeTable = { maxLength, survival: { x: [0], y: [1] }, hazard: { x: [], y: [] } };
  let surviving = 1;
  let pooled = { bins: 0, splits: 0, exposure: 0, moment: 0 };
  for (const { from, to, splits, ends, exposure } of bins) {
    if (splits > 0) surviving *= 1 - splits / (atRisk - (ends - splits) / 2);
    table.survival.x.push(to);
    table.survival.y.push(surviving);
    atRisk -= ends;
    const time = exposure + atRisk * (to - from);
    pooled.bins++;
    pooled.splits += splits;
    pooled.exposure += time;
    pooled.moment += (time * (from + to)) / 2;
    if (pooled.bins < binsPerHazardClass || pooled.splits < minSplitsPerClass) continue;
    table.hazard.x.push(pooled.moment / pooled.exposure);
    table.hazard.y.push(pooled.splits / pooled.exposure);
    pooled = { bins: 0, splits: 0, exposure: 0, moment: 0 };
  }
  return table;
}
