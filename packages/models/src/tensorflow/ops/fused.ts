// The ops that TensorFlow's optimiser appends to a convolution or a matrix product.
import type { NamedAttrs } from '@isotensor/core';
import { type Args, attribute, input } from '../params';
import type { Emit, Operand } from '../row';

export const fusedParams = {
  args: input.tensors(2),
  fusedOps: attribute.strings('fused_ops', []),
  epsilon: attribute.float('epsilon', 0.0001),
  leakyreluAlpha: attribute.float('leakyrelu_alpha', 0.2),
};

export const fusedIgnored = ['num_args', 'num_host_args', 'host_args', 'TArgs'];

type Fused = Args<typeof fusedParams, Operand>;

interface Follower {
  /** How many of the extra inputs it takes. */
  readonly takes: number;
  readonly apply: (emit: Emit, x: Operand, args: Operand[], fused: Fused) => Operand;
}

const plain = (type: string, takes = 0): Follower => ({
  takes,
  apply: (emit, x, args) => emit(type, [x, ...args]),
});

const FOLLOWERS = new Map<string, Follower>([
  ...['Relu', 'Relu6', 'Elu', 'Sigmoid', 'Tanh'].map((type) => [type, plain(type)] as const),
  ['BiasAdd', plain('Add', 1)],
  ['Add', plain('Add', 1)],
  ['Prelu', plain('Prelu', 1)],
  [
    'LeakyRelu',
    { takes: 0, apply: (emit, x, _, fused) => emit('LeakyRelu', [x], { alpha: fused.leakyreluAlpha }) },
  ],
  [
    'FusedBatchNorm',
    {
      takes: 4,
      apply: (emit, x, [scale, offset, mean, variance], { epsilon }) =>
        emit('FusedBatchNorm', { x, scale, offset, mean, variance }, { varianceEpsilon: epsilon }),
    },
  ],
]);

/** Those that core's fused ops apply themselves. */
const ACTIVATIONS = ['Relu', 'Relu6', 'Elu', 'Sigmoid', 'LeakyRelu', 'Prelu'];

/** One of core's fused ops for a bias and an activation at the start, and plain ops for whatever else follows. */
export function emitFused(
  emit: Emit,
  type: string,
  inputs: Record<string, Operand>,
  attrs: NamedAttrs,
  fused: Fused,
): Operand {
  const names = fused.fusedOps.filter((name) => name !== 'NoOp');
  const followers = names.map((name) => {
    const follower = FOLLOWERS.get(name);
    if (!follower) throw new Error(`${name} in fused_ops is not supported`);
    return follower;
  });
  const args = [...fused.args];
  const needed = followers.reduce((total, { takes }) => total + takes, 0);
  if (needed !== args.length)
    throw new Error(`fused_ops [${names}] take ${needed} extra inputs, not ${args.length}`);

  let done = 0;
  const bias = names[done] === 'BiasAdd' ? (done++, args.shift()) : undefined;
  const activation = ACTIVATIONS.includes(names[done]) ? names[done++].toLowerCase() : 'linear';
  const preluActivationWeights = activation === 'prelu' ? args.shift() : undefined;
  const y = emit(
    type,
    { ...inputs, bias, preluActivationWeights },
    { ...attrs, activation, leakyreluAlpha: fused.leakyreluAlpha },
  );
  return followers
    .slice(done)
    .reduce((x, { takes, apply }) => apply(emit, x, args.splice(0, takes), fused), y);
}
