// A checkpoint: an index that tells where each tensor lies, and the data files that hold them.
import { sizeFromShape } from '@isotensor/core/backend';
import { inContext } from '../error-context';
import { inFile, type ModelFiles } from '../files/model-files';
import { typeName } from '../frozen-graph/graph-messages';
import { checkedSize, type Weight } from '../model-data';
import { STORED_TYPES } from '../stored-numbers';
import { type TensorFlowType, toShape, toType } from '../tensorflow/attribute-values';
import { type Message, messages } from './messages';
import { boxOf, overlap, parseSlice, sliceKey } from './slices';
import { CHECKPOINT_FILE, type Piece, type StoredTensor, weightOf } from './stored-tensor';
import { keyOf, readTable } from './table';

const PREFIX = 'variables/variables';

/** What a restore op asks of a checkpoint. */
export interface Request {
  readonly key: Uint8Array;
  /** Empty for the whole tensor. */
  readonly slice: string;
}

class Index {
  private readonly table: ReadonlyMap<string, Uint8Array>;
  private readonly shardCount: number;
  /** So that many requests for one sliced tensor cannot take their number times its slices. */
  private entriesLeft: number;

  constructor(file: Uint8Array) {
    this.table = readTable(file);
    const header = messages.decode('BundleHeaderProto', this.table.get('') ?? new Uint8Array());
    if (header.endianness) throw new Error('it was written on a big-endian machine');
    this.shardCount = header.numShards ?? 0;
    this.entriesLeft = 2 ** 20 + 4 * this.table.size;
  }

  find({ key: keyBytes, slice }: Request): StoredTensor {
    const [key, name] = [keyOf(keyBytes), new TextDecoder().decode(keyBytes)];
    try {
      const entry = this.entry(key);
      const type = toType(entry.dtype);
      if (!type) throw new Error(`its type, ${typeName(entry.dtype)}, is not supported`);
      const whole = toShape(entry.shape ?? {}) as number[];
      checkedSize(whole);
      const box = boxOf(parseSlice(slice), whole);
      const pieces = this.piecesOf(key, entry, type, whole).filter(
        (piece) => sizeFromShape(overlap(piece.box, box).shape) > 0,
      );
      const covered = pieces.reduce((sum, piece) => sum + sizeFromShape(overlap(piece.box, box).shape), 0);
      if (covered !== sizeFromShape(box.shape)) throw new Error('its slices do not add up to it');
      return { name, type, box, pieces };
    } catch (cause) {
      throw inContext(`the tensor '${name}'`, cause);
    }
  }

  private entry(key: string): Message<'BundleEntryProto'> {
    const bytes = this.table.get(key);
    if (!bytes)
      throw new Error('the model asks for it, but it is not there. Is this the checkpoint of another model?');
    if (--this.entriesLeft < 0) throw new Error('its slices are asked for too often');
    return messages.decode('BundleEntryProto', bytes);
  }

  private piecesOf(
    key: string,
    entry: Message<'BundleEntryProto'>,
    type: TensorFlowType,
    whole: number[],
  ): Piece[] {
    if (entry.slices.length === 0) return [this.piece(entry, type, boxOf(undefined, whole))];
    return entry.slices.map(({ extent }) => {
      const slice = extent.map(({ start = 0n, length = -1n }) => ({
        start: Number(start),
        length: Number(length),
      }));
      const box = boxOf(slice, whole);
      return this.piece(this.entry(sliceKey(key, slice)), type, box);
    });
  }

  private piece(entry: Message<'BundleEntryProto'>, type: TensorFlowType, box: Piece['box']): Piece {
    const { shardId = 0, crc32c: checksum = 0 } = entry;
    const [offset, size, count] = [
      Number(entry.offset ?? 0),
      Number(entry.size ?? 0),
      sizeFromShape(box.shape),
    ];
    if (offset < 0 || (type === 'string' ? size < count : size !== count * STORED_TYPES[type].bytes)) {
      throw new Error(`its ${size} bytes do not fit shape [${box.shape}]`);
    }
    if (shardId < 0 || shardId >= this.shardCount)
      throw new Error(`it lies in file ${shardId} of ${this.shardCount}`);
    const [number, total] = [shardId, this.shardCount].map((value) => String(value).padStart(5, '0'));
    return { path: `${PREFIX}.data-${number}-of-${total}`, offset, size, checksum, box };
  }
}

/** A variable is restored once. A file that has the same bytes restored many times would fill the memory. */
function checkReuse(tensors: readonly StoredTensor[], byteCount: number): void {
  const elementBytes = ({ type }: StoredTensor): number => (type === 'string' ? 1 : STORED_TYPES[type].bytes);
  const restored = tensors.reduce(
    (sum, tensor) => sum + sizeFromShape(tensor.box.shape) * elementBytes(tensor),
    0,
  );
  if (restored > 4 * byteCount) {
    throw new Error(`its variables take ${restored} bytes, which a checkpoint of ${byteCount} cannot back`);
  }
}

/** The tensors that are asked for, checked against their checksums. Only the data files that hold them are read. */
export async function readBundle(files: ModelFiles, requests: readonly Request[]): Promise<Weight[]> {
  if (requests.length === 0) return [];
  const indexPath = `${PREFIX}.index`;
  const indexFile = await files.read(indexPath, CHECKPOINT_FILE);
  let tensors: StoredTensor[];
  try {
    const index = new Index(indexFile);
    tensors = requests.map((request) => index.find(request));
  } catch (cause) {
    throw inFile(CHECKPOINT_FILE, indexPath, cause);
  }

  const ends = new Map<string, number>();
  for (const { path, offset, size } of tensors.flatMap(({ pieces }) => pieces)) {
    ends.set(path, Math.max(ends.get(path) ?? 0, offset + size));
  }
  const paths = [...ends.keys()];
  const byteCount = [...ends.values()].reduce((sum, end) => sum + end, 0);
  const contents = new Map(
    (await files.readAll(paths, CHECKPOINT_FILE, byteCount)).map((bytes, i) => [paths[i], bytes]),
  );
  for (const [path, { length }] of contents) {
    const end = ends.get(path) as number;
    if (length < end)
      throw inFile(CHECKPOINT_FILE, path, new Error(`it is too short: it has ${length} bytes, not ${end}`));
  }
  checkReuse(tensors, byteCount);
  return tensors.map((tensor) => weightOf(tensor, contents));
}
