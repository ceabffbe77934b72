// Stored parameters have no names and no index: they lie back to back, in the order of their names.
import { withContext } from '../error-context';
import { Cursor } from '../files/cursor';
import { checkedSize, type Weight } from '../model-data';
import { decodeNumbers, STORED_TYPES } from '../stored-numbers';
import { type Declaration, messages, STORED_TYPE_OF } from './program-desc';

export type Parameter = readonly [name: string, Declaration];

function skipVersion(cursor: Cursor): void {
  if (cursor.unsigned(4) !== 0) throw new Error('what is stored for it is not a tensor of Paddle');
}

function readTensor(cursor: Cursor, { dims: declared }: Declaration): Weight {
  skipVersion(cursor);
  // The lengths of sequences, which a parameter has no use for.
  for (let levels = cursor.unsigned(8); levels > 0; levels--) cursor.take(cursor.unsigned(8));
  skipVersion(cursor);
  const { dataType = 0, dims } = messages.decode('TensorDesc', cursor.take(cursor.unsigned(4)));
  const [type, shape] = [STORED_TYPE_OF[dataType], dims.map(Number)];
  if (!type) throw new Error(`its dtype, number ${dataType}, is not supported`);
  const size = checkedSize(shape);
  if (declared.length > 0 && !declared.includes(-1) && checkedSize(declared) !== size) {
    throw new Error(
      `it is stored as [${shape}], but declared as [${declared}]. Is this another model's file?`,
    );
  }
  const data = cursor.take(size * STORED_TYPES[type].bytes);
  return { shape, dtype: STORED_TYPES[type].dtype, values: () => decodeNumbers(type, data) };
}

/** @param parameters all that the file holds, in its order. */
export function decodeParameters(bytes: Uint8Array, parameters: readonly Parameter[]): [string, Weight][] {
  const cursor = new Cursor(bytes);
  const weights = parameters.map(([name, declaration]): [string, Weight] => [
    name,
    withContext(`the parameter '${name}'`, () => readTensor(cursor, declaration)),
  ]);
  if (!cursor.isAtEnd) {
    throw new Error(
      `${bytes.length - cursor.position} bytes follow the last parameter. Is this another model's file?`,
    );
  }
  return weights;
}
