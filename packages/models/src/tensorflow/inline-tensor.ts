import type { TypedArray } from '@isotensor/core';
import { checkedSize, type Weight } from '../model-data';
import { clamped, decodeNumbers, STORED_TYPES, type StoredType, toInt32s } from '../stored-numbers';
import { each, toBytes, toNumber, toShape, toType } from './attribute-values';
import { field, listField } from './graph-def';

const LIST_OF: Record<string, string | undefined> = {
  float32: 'floatVal',
  float64: 'doubleVal',
  float16: 'halfVal',
  bfloat16: 'halfVal',
  int64: 'int64Val',
  uint32: 'uint32Val',
  uint64: 'uint64Val',
  bool: 'boolVal',
  complex64: 'scomplexVal',
  complex128: 'dcomplexVal',
  string: 'stringVal',
};

/** How many of `size` elements are not listed. */
function repeatsOf(listed: readonly unknown[] | undefined, size: number, width = 1): number {
  if (listed && listed.length <= size * width && listed.length % width === 0)
    return size - listed.length / width;
  throw new Error(`its values do not fit its ${size} elements`);
}

/** The last of the listed elements stands for all that follow, and without one they are zero. */
function fromList(type: StoredType, listed: readonly number[], size: number, width: number): TypedArray {
  const { dtype } = STORED_TYPES[type];
  const isHalf = LIST_OF[type] === 'halfVal';
  const Values = dtype === 'int32' ? Int32Array : dtype === 'bool' ? Uint8Array : Float32Array;
  const values = new Values(size * width);
  const given = dtype === 'int32' ? toInt32s(listed) : listed;
  if (isHalf) values.set(decodeNumbers(type, new Uint8Array(Uint16Array.from(listed).buffer)));
  else values.set(given);
  if (clamped.has(given)) clamped.add(values);
  for (let i = listed.length || values.length; i < values.length; i++) values[i] = values[i - width];
  return values;
}

/** The value that a TensorProto holds itself. A converter takes the values out of its JSON, which gives `undefined`. */
export function inlineTensor(proto: unknown): Weight | undefined {
  const type = toType(field(proto, 'dtype'));
  const shape = toShape(field(proto, 'tensorShape') ?? {}) as number[];
  if (!type) return undefined;
  const size = checkedSize(shape);
  const content = toBytes(field(proto, 'tensorContent'));
  const listed = listField(proto, LIST_OF[type] ?? 'intVal');
  const isFromJson = field(proto, '$typeName') === undefined;
  if (size > 0 && !content?.length && listed.length === 0 && isFromJson) return undefined;

  if (type === 'string') {
    if (content?.length) throw new Error('its strings are packed, which is not supported');
    const texts = each(listed, toBytes) as Uint8Array[];
    const [repeats, last] = [repeatsOf(texts, size), texts.at(-1) ?? new Uint8Array()];
    return { shape, dtype: type, repeats, values: () => texts.concat(new Array(repeats).fill(last)) };
  }
  const { dtype, bytes } = STORED_TYPES[type];
  if (content?.length) {
    if (content.length !== size * bytes)
      throw new Error(`its ${content.length} bytes do not fit shape [${shape}]`);
    return { shape, dtype, values: () => decodeNumbers(type, content) };
  }
  const numbers = each(listed, (item) =>
    typeof item === 'boolean' ? Number(item) : toNumber(item),
  ) as number[];
  const width = dtype === 'complex64' ? 2 : 1;
  const repeats = repeatsOf(numbers, size, width);
  return { shape, dtype, repeats, values: () => fromList(type, numbers, size, width) };
}
