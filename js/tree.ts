// The record's header, in 32-bit words; cpp/bindings/tree_record.cpp writes it.
// Words 0 and 1 hold the weight, and word 5 a checksum.
const word = { tipCount: 2, rooting: 3, simulated: 4, sectionEnds: 6, count: 14 };
const section = {
  lengths: 0,
  roundingErrors: 1,
  parents: 2,
  labelEnds: 3,
  annotationEnds: 4,
  labels: 5,
  annotations: 6,
  name: 7,
};

const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** An immutable tree. Nodes are numbered in pre-order, so the root is 0 and a parent comes before its children. */
export class Tree {
  /** The name in the file, or `''`. */
  readonly name: string;
  readonly tipCount: number;
  /** Each node's parent; -1 for the root. */
  readonly parents: Int32Array;
  /** The length of the branch above each node; NaN where the file has none. */
  readonly lengths: Float64Array;
  /** The whole tree as the core takes it. @internal */
  readonly record: Uint8Array;

  readonly #header: Uint32Array;
  #labels: readonly string[] | undefined;
  #tipLabels: readonly string[] | undefined;
  #nodeLabels: readonly string[] | undefined;
  #annotations: readonly string[] | undefined;

  /** @internal */
  constructor(record: Uint8Array) {
    this.record = record;
    this.#header = new Uint32Array(record.buffer, 0, word.count);
    this.tipCount = this.#getWord(word.tipCount);
    const nodeCount = this.#getSectionSize(section.parents) / 4;
    this.lengths = new Float64Array(record.buffer, this.#getSectionBegin(section.lengths), nodeCount);
    this.parents = new Int32Array(record.buffer, this.#getSectionBegin(section.parents), nodeCount);
    this.name = this.#getSectionSize(section.name)
      ? utf8.decode(record.subarray(this.#getSectionBegin(section.name)))
      : '';
    Object.freeze(this);
  }

  /** The label of every node, tips and internal nodes alike, in the order of `parents`. */
  get labels(): readonly string[] {
    this.#labels ??= this.#decodeTexts(section.labelEnds, section.labels);
    return this.#labels;
  }

  /** The tips' labels, in file order. */
  get tipLabels(): readonly string[] {
    this.#tipLabels ??= Object.freeze(this.labels.filter((_, node) => this.isTip(node)));
    return this.#tipLabels;
  }

  /** Clade names and support values, as text, in the order of `parents`; `''` at tips. */
  get nodeLabels(): readonly string[] {
    this.#nodeLabels ??= Object.freeze(this.labels.map((label, node) => (this.isTip(node) ? '' : label)));
    return this.#nodeLabels;
  }

  /** Each node's comments, such as `[&rate=0.2]`, as written, in the order of `parents`. */
  get annotations(): readonly string[] {
    this.#annotations ??= this.#decodeTexts(section.annotationEnds, section.annotations);
    return this.#annotations;
  }

  /** What the file said: `[&R]`, `[&U]` or nothing. */
  get rooting(): 'rooted' | 'unrooted' | 'unstated' {
    return (['unstated', 'rooted', 'unrooted'] as const)[this.#getWord(word.rooting)] ?? 'unstated';
  }

  /** Whether the tree came from `simulate`, directly or through a file of several such trees. */
  get simulated(): boolean {
    return this.#getWord(word.simulated) !== 0;
  }

  /** The tree's weight in a sample, from `[&W]`; 1 by default. */
  get weight(): number {
    return new Float64Array(this.record.buffer, 0, 1)[0] ?? 1;
  }

  /** Whether the node at this index in `parents` has no children. */
  isTip(node: number): boolean {
    return this.parents[node + 1] !== node;
  }

  /** `record` without labels, annotations and name, which is half as much to copy into the core. @internal */
  get recordWithoutText(): Uint8Array {
    return this.record.subarray(0, this.#getSectionBegin(section.labelEnds));
  }

  /** For a reader, which knows this only at the end of the file. @internal */
  markSimulated(): void {
    this.#header[word.simulated] = 1;
  }

  #getWord(index: number): number {
    return this.#header[index] ?? 0;
  }

  #getSectionBegin(index: number): number {
    return index === 0 ? this.#header.byteLength : this.#getWord(word.sectionEnds + index - 1);
  }

  #getSectionSize(index: number): number {
    return this.#getSectionBegin(index + 1) - this.#getSectionBegin(index);
  }

  #decodeTexts(endsSection: number, textSection: number): readonly string[] {
    const ends = new Uint32Array(
      this.record.buffer,
      this.#getSectionBegin(endsSection),
      this.#getSectionSize(endsSection) / 4,
    );
    const bytes = this.record.subarray(this.#getSectionBegin(textSection), this.#getSectionBegin(textSection + 1));
    const decoded = utf8.decode(bytes);
    // Where bytes and characters line up, slicing is ten times faster than decoding each label.
    const getSlice =
      decoded.length === bytes.length
        ? (begin: number, end: number) => decoded.slice(begin, end)
        : (begin: number, end: number) => utf8.decode(bytes.subarray(begin, end));
    const texts = new Array<string>(this.parents.length).fill('');
    ends.forEach((end, node) => {
      texts[node] = getSlice(ends[node - 1] ?? 0, end);
    });
    return Object.freeze(texts);
  }
}

/** One tree, or a set of them. */
export type Trees = Tree | readonly Tree[];
