// Ops that need no kernel, since they compute nothing from the elements of their inputs.
import { attr, defineOp, type Tensor, tensor1d } from '@isotensor/core';
import { view } from '@isotensor/core/backend';
import { OpRegistry } from '../op-registry';
import { Operator } from '../operator';

defineOp({
  name: 'Shape',
  doc: 'The sizes of a tensor, which the host holds.',
  inputs: { x: {} },
  outputs: { shape: {} },
  infer: ({ x }) => ({ shape: [x.shape.length], dtype: 'int32' }),
  decompose: ({ x }): Tensor => tensor1d([...x.shape], 'int32'),
  gradient: {},
});

defineOp({
  name: 'StopGradient',
  doc: 'The same values, through which no gradient flows.',
  inputs: { x: {} },
  outputs: { y: {} },
  infer: ({ x }) => x,
  decompose: ({ x }): Tensor => view(x),
  gradient: {},
});

OpRegistry.register(
  defineOp({
    name: 'Refused',
    doc: 'Stands for what cannot run. It does no harm until a run needs it.',
    inputs: { xs: { list: true } },
    outputs: { ys: { list: true } },
    attrs: { reason: attr.string() },
  }),
  class extends Operator {
    override init(): void {
      this.run();
    }

    run(): never {
      throw new Error(this.attrs.reason as string);
    }
  },
);

// Without an export, esbuild takes the file for CommonJS and wraps all that it imports.
export {};
