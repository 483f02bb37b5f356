// DecompressionStream rejects a gzip file of several members, such as bgzip writes. fflate reads them, but does not
// verify their checksums.
import { Gunzip } from 'fflate';
import { CladenceError } from '../../errors.js';

// One slice is inflated synchronously, to as much as a thousand times its size.
const sliceSize = 1 << 13;
const trailerSize = 8;

const crcTable = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  return crc;
});

function updateCrc32(initialCrc: number, bytes: Uint8Array): number {
  let crc = ~initialCrc;
  for (let index = 0; index < bytes.length; index++) {
    crc = (crcTable[(crc ^ (bytes[index] as number)) & 0xff] as number) ^ (crc >>> 8);
  }
  return ~crc;
}

/** @internal */
export async function* gunzip(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  // The latest input, which holds the trailer of a member when the header of the next has been parsed.
  const recentInput = new Uint8Array(2 * sliceSize);
  let inputSize = 0;
  let crc = 0;
  let memberSize = 0;
  const verifyMember = (endOffset: number) => {
    const trailer = new DataView(recentInput.buffer, recentInput.length - (inputSize - endOffset) - trailerSize);
    if (trailer.getInt32(0, true) !== crc || trailer.getUint32(4, true) !== memberSize >>> 0) {
      throw new Error('checksum mismatch');
    }
    crc = memberSize = 0;
  };
  const inflater = new Gunzip((bytes) => {
    crc = updateCrc32(crc, bytes);
    memberSize += bytes.length;
    output.push(bytes);
  });
  inflater.onmember = verifyMember;
  const inflateSlice = (slice: Uint8Array, isLast: boolean) => {
    recentInput.copyWithin(0, slice.length).set(slice, recentInput.length - slice.length);
    inputSize += slice.length;
    try {
      inflater.push(slice, isLast);
      if (isLast) verifyMember(inputSize);
    } catch {
      throw new CladenceError('unsupported-format', 'The gzipped file is cut short or damaged. Copy it again.');
    }
    return output.splice(0);
  };
  for await (const chunk of chunks) {
    for (let offset = 0; offset < chunk.length; offset += sliceSize) {
      yield* inflateSlice(chunk.subarray(offset, offset + sliceSize), false);
    }
  }
  yield* inflateSlice(new Uint8Array(), true);
}
