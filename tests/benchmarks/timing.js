/** Returns the result of `work` with its elapsed milliseconds. */
export async function measureOnce(work) {
  const start = performance.now();
  const result = await work();
  return { result, ms: performance.now() - start };
}

/** Repeats `work` for about `budgetMs`. Returns the first time, and the median after a warm-up of a third of the runs. */
export async function measureRepeatedly(work, budgetMs = 1000) {
  const times = [];
  for (const start = performance.now(); times.length === 0 || performance.now() - start < budgetMs;) {
    times.push((await measureOnce(work)).ms);
  }
  const warmTimes = times.slice(Math.floor(times.length / 3)).sort((a, b) => a - b);
  return { firstMs: times[0], medianMs: warmTimes[Math.floor((warmTimes.length - 1) / 2)] };
}

export const measureMedian = async (work, budgetMs) => (await measureRepeatedly(work, budgetMs)).medianMs;

export const formatNumber = (value) => Number(value.toPrecision(value < 1 ? 2 : 3)).toLocaleString('en');

export function printTable(header, rows) {
  for (const cells of [header, header.map(() => '---'), ...rows]) console.log(`| ${cells.join(' | ')} |`);
  console.log();
}
