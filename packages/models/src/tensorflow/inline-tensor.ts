import { checkedSize, type Weight } from '../model-data';
import { clampToInt32, decodeNumbers, STORED_TYPES } from '../stored-numbers';
import { each, toBytes, toNumber, toShape, toType } from './attribute-values';
import { field, listField } from './graph-def';

/** A few bytes of a file can ask for this many copies of a value, and no more. */
const MAX_REPEATS = 2 ** 26;

const LIST_OF: Record<string, string | undefined> = {
  float32: 'floatVal',
  float64: 'doubleVal',
  float16: 'halfVal',
  bfloat16: 'halfVal',
  int64: 'int64Val',
  bool: 'boolVal',
  complex64: 'scomplexVal',
  string: 'stringVal',
};

/** The last of the listed elements stands for all that follow. */
function repeatLast<T>(listed: readonly T[] | undefined, size: number, width = 1): () => T[] {
  const count = size * width;
  if (
    !listed ||
    listed.length > count ||
    listed.length % width !== 0 ||
    count - listed.length > MAX_REPEATS
  ) {
    throw new Error(`its values do not fit its ${size} elements`);
  }
  return () =>
    Array.from({ length: count }, (_, i) => listed[i] ?? listed[listed.length - width + (i % width)]);
}

/** The value that a TensorProto holds itself. A converter takes the values out, and leaves `undefined`. */
export function inlineTensor(proto: unknown): Weight | undefined {
  const type = toType(field(proto, 'dtype'));
  const shape = toShape(field(proto, 'tensorShape') ?? {}) as number[];
  if (!type) return undefined;
  const size = checkedSize(shape);
  const content = toBytes(field(proto, 'tensorContent'));
  const listed = listField(proto, LIST_OF[type] ?? 'intVal');
  if (size > 0 && !content?.length && listed.length === 0) return undefined;
  if (type === 'string') return { shape, dtype: type, values: repeatLast(each(listed, toBytes), size) };

  const { dtype, bytes } = STORED_TYPES[type];
  if (content?.length) {
    if (content.length !== size * bytes)
      throw new Error(`its ${content.length} bytes do not fit shape [${shape}]`);
    return { shape, dtype, values: () => decodeNumbers(type, content) };
  }
  const numbers = each(listed, (item) => (typeof item === 'boolean' ? Number(item) : toNumber(item)));
  const all = repeatLast(numbers, size, type === 'complex64' ? 2 : 1);
  const values: Weight['values'] = () => {
    if (LIST_OF[type] === 'halfVal')
      return decodeNumbers(type, new Uint8Array(Uint16Array.from(all()).buffer));
    if (dtype === 'int32') return Int32Array.from(all(), clampToInt32);
    return dtype === 'bool' ? Uint8Array.from(all()) : Float32Array.from(all());
  };
  return { shape, dtype, values };
}
