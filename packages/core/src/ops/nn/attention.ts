import { attr } from '../../definition/attr';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { checkDataType } from '../../tensor/dtype';
import { type TensorInput, toTensor } from '../../tensor/make';
import type { Tensor } from '../../tensor/tensor';
import { checkBroadcastsTo } from '../broadcasting';
import { add, logicalAnd, mul, notEqual, where } from '../elementwise';
import { matMul } from '../linalg';
import { inBand } from '../linalg/band';
import { any, softmax } from '../reduction';
import { reshape } from '../views';

export interface AttentionOptions {
  /** Broadcasts to [...batch, queries, keys]. Bools say which keys a query sees; floats add to its scores. */
  mask?: TensorInput;
  /** Whether query `i` sees only the keys up to `i`. */
  causal?: boolean;
  /** Multiplies the dot products: one over the square root of their length, unless given. */
  scale?: number;
}

const [causalAttr, scaleAttr] = [attr.bool(), attr.float()];

function toMatrices(value: TensorInput, name: string): Tensor {
  const x = toTensor(value, name);
  if (x.rank < 2 || x.dtype !== 'float32') {
    fail(`${name} must be float32 of rank 2 or more, but is ${x.dtype} [${x.shape}]`);
  }
  return x;
}

function toMask(value: TensorInput, { shape }: Tensor): Tensor {
  const mask = toTensor(value, 'mask');
  checkDataType('mask', mask.dtype, ['bool', 'float32']);
  checkBroadcastsTo('mask', mask.shape, shape);
  return mask.rank === 0 ? reshape(mask, [1]) : mask;
}

/**
 * `softmax(scale · query · keyᵀ) · value`, for a query [..., queries, depth], a key [..., keys, depth] and a
 * value [..., keys, width]. The batch and head axes broadcast. A query that sees no key gives zeros.
 * @example
 * scaledDotProductAttention(ones([2, 4]), ones([2, 4]), [[1], [3]], { causal: true }).print(); // [[1], [2]]
 */
export const scaledDotProductAttention = publicOp(
  'scaledDotProductAttention',
  <T extends Tensor>(
    query: TensorInput<T>,
    key: TensorInput,
    value: TensorInput,
    options?: AttentionOptions,
  ): T => {
    const [q, k, v] = [toMatrices(query, 'query'), toMatrices(key, 'key'), toMatrices(value, 'value')];
    const [queries, depth] = q.shape.slice(-2);
    const keys = k.shape[k.rank - 2];
    if (k.shape[k.rank - 1] !== depth || v.shape[v.rank - 2] !== keys) {
      fail(`key [${k.shape}] must have the columns of query [${q.shape}] and the rows of value [${v.shape}]`);
    }
    const { mask: givenMask, causal = false, scale = 1 / Math.sqrt(depth) } = options ?? {};
    causalAttr.check('causal', causal);
    scaleAttr.check('scale', scale);

    const scores = matMul(mul(q, scale), k, false, true);
    const past = causal ? inBand(queries, keys, -1, 0) : undefined;
    if (givenMask == null) return matMul(softmax(past ? where(past, scores, -Infinity) : scores), v);

    const mask = toMask(givenMask, scores);
    const unmasked = mask.dtype === 'bool' ? mask : notEqual(mask, -Infinity);
    const seen = past ? logicalAnd(unmasked, past) : unmasked;
    const seesAny = any(seen, -1, true);
    // A row of nothing but -Infinity would put NaN into the result and into every gradient.
    const logits = where(
      seen,
      mask.dtype === 'bool' ? scores : add(scores, mask),
      where(seesAny, -Infinity, 0),
    );
    return where(seesAny, matMul(softmax(logits), v), 0) as T;
  },
);
