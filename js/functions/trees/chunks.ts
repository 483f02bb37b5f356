// Converts every kind of source into chunks of one size.
import { CladenceError, getErrorMessage } from '../../errors.js';
import { createOptionError } from '../../options/parse.js';
import { requireTextSize, type TreeText, toBytes } from '../../options/text.js';
import { gunzip } from './gunzip.js';

/** A file's text or bytes, a Blob or File, or a stream of the web's or Node's kind. */
export type TreeSource = TreeText | Blob | ReadableStream<TreeText> | AsyncIterable<TreeText>;

/** Even the smallest trees of one chunk are deserialized within a few frames. @internal */
export const chunkSize = 1 << 16;

type Chunks = AsyncGenerator<Uint8Array<ArrayBuffer>, void, void>;

/** Safari cannot iterate over a stream. */
async function* iterateStream<Piece>(stream: ReadableStream<Piece>): AsyncGenerator<Piece> {
  const reader = stream.getReader();
  try {
    for (let step = await reader.read(); !step.done; step = await reader.read()) yield step.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}

function* sliceText(text: string): Generator<string> {
  for (let begin = 0, end = 0; begin < text.length; begin = end) {
    end = begin + chunkSize;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    yield text.slice(begin, end);
  }
}

function iteratePieces(source: TreeSource): Iterable<unknown> | AsyncIterable<unknown> {
  if (typeof source === 'string') return sliceText(source);
  if (source instanceof Blob) return iterateStream(source.stream());
  if (source instanceof ReadableStream) return iterateStream(source);
  return Symbol.asyncIterator in Object(source) ? (source as AsyncIterable<unknown>) : [source];
}

/** Only the last chunk is short, and it may be empty. */
async function* rechunkBytes(pieces: Iterable<unknown> | AsyncIterable<unknown>): Chunks {
  let chunk = new Uint8Array(chunkSize);
  let filled = 0;
  for await (const piece of pieces) {
    let bytes = toBytes(piece);
    if (!bytes)
      throw createOptionError("The source must be a file's text or bytes, a Blob, or a stream of text or bytes.");
    while (filled + bytes.length >= chunkSize) {
      chunk.set(bytes.subarray(0, chunkSize - filled), filled);
      bytes = bytes.subarray(chunkSize - filled);
      yield chunk;
      chunk = new Uint8Array(chunkSize);
      filled = 0;
    }
    chunk.set(bytes, filled);
    filled += bytes.length;
  }
  yield chunk.slice(0, filled);
}

/** The source's bytes as they are stored. @internal */
export async function* readStoredChunks(source: TreeSource): Chunks {
  try {
    yield* rechunkBytes(iteratePieces(source));
  } catch (error) {
    if (error instanceof CladenceError) throw error;
    throw new CladenceError('load-failed', `Could not read the file (${getErrorMessage(error)}). Open it again.`);
  }
}

/** The file's text, decompressed if it is gzipped. `onStored` receives the size of each stored chunk. @internal */
export async function* readTextChunks(source: TreeSource, onStored: (size: number) => void): Chunks {
  const stored = readStoredChunks(source);
  try {
    const first = (await stored.next()).value as Uint8Array<ArrayBuffer>;
    const iterateStored = async function* (): Chunks {
      for (let chunk = first; chunk; chunk = (await stored.next()).value as typeof first) {
        onStored(chunk.length);
        yield chunk;
      }
    };
    yield* first[0] === 0x1f && first[1] === 0x8b ? rechunkBytes(gunzip(iterateStored())) : iterateStored();
  } finally {
    stored.return().catch(() => {});
  }
}

/** The whole of a source that is not a tree file, decompressed if it is gzipped. @internal */
export async function readWholeSource(source: TreeSource): Promise<ArrayBuffer> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  for await (const chunk of readTextChunks(source, () => {})) {
    requireTextSize(chunks.length * chunkSize + chunk.length);
    chunks.push(chunk);
  }
  return new Blob(chunks).arrayBuffer();
}
