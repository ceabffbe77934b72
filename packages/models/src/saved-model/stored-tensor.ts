// From the bytes of a checkpoint's data files to a weight.
import { sizeFromShape } from '@isotensor/core/backend';
import { inContext } from '../error-context';
import { inFile } from '../files/model-files';
import type { Weight } from '../model-data';
import { decodeNumbers, STORED_TYPES } from '../stored-numbers';
import type { TensorFlowType } from '../tensorflow/attribute-values';
import { maskedCrc32c } from './crc32c';
import { Cursor } from '../files/cursor';
import { type Box, forSharedRows } from './slices';

export const CHECKPOINT_FILE = 'checkpoint file';

/** A run of bytes in a data file, and the part of a tensor that it holds. */
export interface Piece {
  readonly path: string;
  readonly offset: number;
  readonly size: number;
  readonly checksum: number;
  readonly box: Box;
}

/** The part of a tensor that is asked for, and the pieces that cover it. */
export interface StoredTensor {
  readonly name: string;
  readonly type: TensorFlowType;
  readonly box: Box;
  readonly pieces: readonly Piece[];
}

function verify({ checksum }: Piece, ...parts: Uint8Array[]): void {
  if (maskedCrc32c(...parts) !== checksum) throw new Error('it fails its checksum');
}

/** Their lengths as varints, a checksum of these, and then their bytes. Checksums take the lengths as uint32. */
function stringsOf(piece: Piece, bytes: Uint8Array): Uint8Array[] {
  const cursor = new Cursor(bytes);
  const lengths = Uint32Array.from({ length: sizeFromShape(piece.box.shape) }, () => cursor.varint());
  verify(piece, new Uint8Array(lengths.buffer), bytes.subarray(cursor.position));
  cursor.take(4);
  return Array.from(lengths, (length) => cursor.take(length));
}

export function weightOf(
  { name, type, box, pieces }: StoredTensor,
  contents: ReadonlyMap<string, Uint8Array>,
): Weight {
  const readPieces = <Content>(read: (piece: Piece, bytes: Uint8Array) => Content): Content[] =>
    pieces.map((piece) => {
      const { path, offset, size } = piece;
      try {
        return read(piece, (contents.get(path) as Uint8Array).subarray(offset, offset + size));
      } catch (cause) {
        throw inFile(CHECKPOINT_FILE, path, inContext(`the tensor '${name}' is damaged`, cause));
      }
    });
  const { shape } = box;

  if (type === 'string') {
    const texts = new Array<Uint8Array>(sizeFromShape(shape)).fill(new Uint8Array());
    readPieces(stringsOf).forEach((part, i) =>
      forSharedRows(pieces[i].box, box, (source, target, count) => {
        for (let k = 0; k < count; k++) texts[target + k] = part[source + k];
      }),
    );
    return { shape, dtype: type, values: () => texts };
  }

  const parts = readPieces((piece, bytes) => (verify(piece, bytes), bytes));
  const { dtype, bytes: width } = STORED_TYPES[type];
  const joined = (): Uint8Array => {
    if (parts.length === 1 && parts[0].length === sizeFromShape(shape) * width) return parts[0];
    const bytes = new Uint8Array(sizeFromShape(shape) * width);
    parts.forEach((part, i) =>
      forSharedRows(pieces[i].box, box, (source, target, count) =>
        bytes.set(part.subarray(source * width, (source + count) * width), target * width),
      ),
    );
    return bytes;
  };
  return { shape, dtype, values: () => decodeNumbers(type, joined()) };
}
