import { isYieldDue, yieldPeriodically } from './scheduling.js';

const maxBufferLength = 1e6;

/** Concatenates lazily produced parts, and yields to the event loop periodically. */
export async function createBlob(parts: Iterable<string | Promise<Blob>>, type = 'text/plain'): Promise<Blob> {
  const blobs: Blob[] = [];
  let buffer = '';
  for (const part of parts) {
    if (typeof part === 'string') {
      buffer += part;
      if (buffer.length < maxBufferLength && !isYieldDue()) continue;
      blobs.push(new Blob([buffer]));
    } else {
      blobs.push(new Blob([buffer]), await part);
    }
    buffer = '';
    await yieldPeriodically();
  }
  return new Blob([...blobs, buffer], { type: `${type};charset=utf-8` });
}

/** Splits `text` into chunks of about `chunkLength` code units, never inside a surrogate pair. */
export function* splitText(text: string, chunkLength = 1 << 18): Generator<string> {
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = start + chunkLength;
    if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
    yield text.slice(start, end);
  }
}
