// A safetensors file is the length of a JSON header as a uint64, the header, and the tensors back to back.
import type { Tensor } from '@isotensor/core';
import { inContext, withContext } from '../error-context';
import { refuseStandIn } from '../files/stand-ins';
import { checkedSize, weightTensor } from '../model-data';
import { asUint8Array, type Bytes, checkDataLength, checkWritable, joined, viewOf } from './bytes';
import { ELEMENTS, type ElementType } from './elements';

/** What a safetensors file holds. */
export interface Safetensors {
  tensors: Record<string, Tensor>;
  metadata: Record<string, string>;
}

const TYPES = new Map<string, ElementType>(
  Object.entries({
    BOOL: ELEMENTS.bool,
    I8: ELEMENTS.int8,
    I16: ELEMENTS.int16,
    I32: ELEMENTS.int32,
    I64: ELEMENTS.int64,
    U8: ELEMENTS.uint8,
    U16: ELEMENTS.uint16,
    U32: ELEMENTS.uint32,
    U64: ELEMENTS.uint64,
    F8_E4M3: ELEMENTS.float8e4m3,
    F8_E5M2: ELEMENTS.float8e5m2,
    F16: ELEMENTS.float16,
    BF16: ELEMENTS.bfloat16,
    F32: ELEMENTS.float32,
    F64: ELEMENTS.float64,
    C64: ELEMENTS.complex64,
  }),
);

const WRITTEN_AS = { float32: 'F32', int32: 'I32', bool: 'BOOL', complex64: 'C64' };
const METADATA = '__metadata__';
/** The format's own limit. */
const MAX_HEADER_BYTES = 100_000_000;

interface Entry {
  readonly name: string;
  readonly type: ElementType;
  readonly shape: readonly number[];
  readonly start: number;
  readonly end: number;
}

const inTensor = <T>(name: string, action: () => T): T => withContext(`the tensor '${name}'`, action);

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

function checkedMetadata(metadata: unknown): Record<string, string> {
  if (isRecord(metadata) && Object.values(metadata).every((value) => typeof value === 'string')) {
    return metadata as Record<string, string>;
  }
  throw new Error('the metadata must be an object of strings');
}

function splitFile(bytes: Uint8Array): { header: Record<string, unknown>; data: Uint8Array } {
  if (bytes.length === 0) throw new Error('the file is empty');
  const length = bytes.length > 8 ? Number(viewOf(bytes).getBigUint64(0, true)) : Infinity;
  if (length > MAX_HEADER_BYTES) {
    refuseStandIn(bytes);
    throw new Error('it is not a safetensors file');
  }
  if (8 + length > bytes.length) throw new Error('it is cut short, within its header');
  const header: unknown = withContext('its header is damaged', () =>
    JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(bytes.subarray(8, 8 + length))),
  );
  if (!isRecord(header)) throw new Error('its header is not a JSON object');
  return { header, data: bytes.subarray(8 + length) };
}

function checkedEntry(name: string, entry: unknown): Entry {
  if (!isRecord(entry) || typeof entry.dtype !== 'string') throw new Error('it has no dtype');
  const { dtype, shape, data_offsets: offsets } = entry;
  const type = TYPES.get(dtype);
  if (!type) throw new Error(`its dtype ${JSON.stringify(dtype)} is not supported`);
  if (!Array.isArray(offsets) || offsets.length !== 2 || !offsets.every(Number.isSafeInteger)) {
    throw new Error('its data_offsets must be two whole numbers');
  }
  const [start, end] = offsets as number[];
  const needed = checkedSize(shape) * type.bytes;
  if (end - start !== needed)
    throw new Error(`${dtype} [${shape}] takes ${needed} bytes, not ${end - start}`);
  return { name, type, shape: shape as number[], start, end };
}

/** With no overlap, a small file cannot stand for many large tensors. */
function checkBackToBack(entries: readonly Entry[], dataLength: number): void {
  let offset = 0;
  for (const { name, start, end } of [...entries].sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (start !== offset) throw new Error(`the tensor '${name}' starts at byte ${start}, not at ${offset}`);
    offset = end;
  }
  checkDataLength(dataLength, offset);
}

export function safetensorsToTensors(bytes: Bytes): Safetensors {
  const { header, data } = splitFile(asUint8Array(bytes));
  const metadata = checkedMetadata(header[METADATA] ?? {});
  const entries = Object.entries(header)
    .filter(([name]) => name !== METADATA)
    .map(([name, entry]) => inTensor(name, () => checkedEntry(name, entry)));
  checkBackToBack(entries, data.length);
  const made = new Map<string, Tensor>();
  try {
    for (const { name, type, shape, start, end } of entries) {
      const weight = { shape, dtype: type.dtype, values: () => type.decode(data.slice(start, end).buffer) };
      inTensor(name, () => made.set(name, weightTensor(weight)));
    }
  } catch (error) {
    for (const tensor of made.values()) tensor.dispose();
    throw error;
  }
  return { tensors: Object.fromEntries(made), metadata };
}

function describe(name: string, tensor: Tensor): { dtype: string; shape: number[] } {
  checkWritable(tensor);
  if (name === METADATA) throw new Error('the format keeps that name for itself');
  if (tensor.dtype === 'string') throw new Error('the format has no strings. Use a .npy file.');
  return { dtype: WRITTEN_AS[tensor.dtype], shape: tensor.shape };
}

/** The pieces of the file. All values are asked for at once, so that later training steps do not get in. */
export async function tensorsToSafetensors(
  tensors: Readonly<Record<string, Tensor>>,
  metadata?: Readonly<Record<string, string>>,
): Promise<Uint8Array[]> {
  if (!isRecord(tensors) || Symbol.iterator in tensors || 'dataId' in tensors) {
    throw new Error('expected an object with a tensor under each name');
  }
  const header = new Map<string, unknown>(metadata ? [[METADATA, checkedMetadata(metadata)]] : []);
  const width = (dtype: string): number => TYPES.get(dtype)?.bytes ?? 0;
  // The widest types come first, so that a reader who maps the file finds every tensor aligned.
  const entries = Object.entries(tensors)
    .map(([name, tensor]) => ({ name, tensor, ...inTensor(name, () => describe(name, tensor)) }))
    .sort((a, b) => width(b.dtype) - width(a.dtype));
  const data = (await Promise.all(entries.map(({ tensor }) => tensor.bytes()))) as Uint8Array[];
  let offset = 0;
  entries.forEach(({ name, dtype, shape }, i) => {
    header.set(name, { dtype, shape, data_offsets: [offset, (offset += data[i].length)] });
  });
  const json = new TextEncoder().encode(JSON.stringify(Object.fromEntries(header)));
  const start = new Uint8Array(8 + Math.ceil(json.length / 8) * 8).fill(0x20);
  viewOf(start).setBigUint64(0, BigInt(start.length - 8), true);
  start.set(json, 8);
  return [start, ...data];
}

/**
 * The tensors and the metadata in a safetensors file. Floats become float32, and integers int32 if they fit.
 * @example const { tensors } = decodeSafetensors(await encodeSafetensors({ bias: ones([2]) }));
 */
export function decodeSafetensors(bytes: Bytes): Safetensors {
  return withContext('decodeSafetensors', () => safetensorsToTensors(bytes));
}

/**
 * The bytes of a safetensors file that holds these tensors or variables.
 * @example const bytes = await encodeSafetensors({ bias: ones([2]) }, { epoch: '12' });
 */
export async function encodeSafetensors(
  tensors: Readonly<Record<string, Tensor>>,
  metadata?: Readonly<Record<string, string>>,
): Promise<Uint8Array<ArrayBuffer>> {
  return tensorsToSafetensors(tensors, metadata).then(joined, (cause) =>
    Promise.reject(inContext('encodeSafetensors', cause)),
  );
}
