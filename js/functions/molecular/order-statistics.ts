/** Tracks the `rank`-th smallest value of each of `columnCount` streams, in any order of arrival. @internal */
export class OrderStatistics {
  readonly #rank: number;
  /** The `rank` smallest values of each column, in increasing order. */
  readonly #smallest: Float64Array;

  constructor(columnCount: number, rank: number) {
    this.#rank = rank;
    this.#smallest = new Float64Array(columnCount * rank).fill(Infinity);
  }

  add(column: number, value: number): void {
    if (value >= this.get(column)) return;
    const smallest = this.#smallest;
    const begin = column * this.#rank;
    let index = begin + this.#rank - 1;
    for (; index > begin && (smallest[index - 1] as number) > value; index--) {
      smallest[index] = smallest[index - 1] as number;
    }
    smallest[index] = value;
  }

  get(column: number): number {
    return this.#smallest[(column + 1) * this.#rank - 1] as number;
  }
}
