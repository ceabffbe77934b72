// Writes PaddlePaddle models for tests.
import { create, toBinary } from '@bufbuild/protobuf';
import { messages } from '../../src/paddle/program-desc';

const DTYPE_CODES = { bool: 0, int32: 2, float32: 5 };

const encode = (name, message) => toBinary(messages.schema(name), create(messages.schema(name), message));

/** A value with a `type` of its own is written as it is. */
function attribute([name, value]) {
  if (value.type !== undefined) return { name, ...value };
  if (typeof value === 'boolean') return { name, type: 6, b: value };
  if (typeof value === 'string') return { name, type: 2, s: value };
  if (!Array.isArray(value))
    return Number.isInteger(value) ? { name, type: 0, i: value } : { name, type: 1, f: value };
  return value.every(Number.isInteger) ? { name, type: 3, ints: value } : { name, type: 4, floats: value };
}

const slots = (given) =>
  Object.entries(given).map(([parameter, names]) => ({ parameter, arguments: [names].flat() }));
const tensorDesc = ({ dtype, shape }) => ({ dataType: DTYPE_CODES[dtype], dims: shape.map(BigInt) });

export const op = (type, inputs, outputs, attrs = {}) => ({
  type,
  inputs: slots(inputs),
  outputs: slots(typeof outputs === 'string' ? { Out: outputs } : outputs),
  attrs: Object.entries(attrs).map(attribute),
});

export function storedTensor(tensor) {
  const [start, desc] = [Buffer.alloc(20), encode('TensorDesc', tensorDesc(tensor))];
  start.writeUInt32LE(desc.length, 16);
  return Buffer.concat([start, desc, new Uint8Array(tensor.dataSync().buffer)]);
}

/** `declared` and `parameters` hold tensors by name. Of the declared ones, only the shape and dtype count. */
export function paddleFiles({ feeds = ['x'], ops, fetches = ['y'], declared = {}, parameters = {} }) {
  const declare =
    (persistable) =>
    ([name, tensor]) => ({
      name,
      persistable,
      type: { type: 7, lodTensor: { tensor: tensorDesc(tensor) } },
    });
  const block = {
    idx: 0,
    parentIdx: -1,
    vars: [
      { name: 'feed', persistable: true, type: { type: 9 } },
      ...Object.entries(declared).map(declare(false)),
      ...Object.entries(parameters).map(declare(true)),
    ],
    ops: [
      ...feeds.map((name, col) => op('feed', { X: 'feed' }, name, { col })).reverse(),
      ...ops,
      ...fetches.map((name, col) => op('fetch', { X: name }, 'fetch', { col })).reverse(),
    ],
  };
  const stored = Object.keys(parameters)
    .sort()
    .map((name) => storedTensor(parameters[name]));
  return {
    'inference.pdmodel': encode('ProgramDesc', { blocks: [block] }),
    'inference.pdiparams': Buffer.concat(stored),
  };
}
