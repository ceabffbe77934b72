// Makes the definition and the public function of an elementwise op at once. Imports no op: see lowering.ts.
import { defineOp, kernelNameOf } from '../../definition/define-op';
import { oneOutput, slot, type Taking } from '../../definition/slots';
import { publicOp } from '../../engine/public-op';
import type { DataType, DeviceDataType } from '../../tensor/dtype';
import { type TensorInput, toTensor } from '../../tensor/make';
import { broadcastShapes } from '../../tensor/shape';
import type { Tensor } from '../../tensor/tensor';
import { toComparand } from '../arguments';
import { gradientFor } from '../broadcasting';
import { asFloat, commonDataType, withDataType } from '../data-types';

export type UnaryOp = <T extends Tensor>(x: TensorInput<T>) => T;
export type BinaryOp = <T extends Tensor>(a: TensorInput, b: TensorInput) => T;

/** The dtype of a comparison. */
export const truth = (): DataType => 'bool';

/** The kernels of the ops that are made here. */
export const elementwiseOps = new Set<string>();

interface Elementwise {
  /** The name of the kernel, where that is not the op's with a capital. */
  kernel?: string;
  /** Real dtypes unless given, and complex64 as well if there is a rule for it. */
  takes?: Taking;
  /** The result's dtype from that of the operands, which it keeps unless this is given. */
  gives?: (dtype: DataType) => DataType;
  /** The dtype that plain numbers become, where that is not float32. */
  plainAs?: DeviceDataType;
}

interface Unary extends Elementwise {
  /**
   * For real operands, which it sees as float32, so that nothing wraps or rounds down. Complex ones are
   * differentiated through their rule. `null` blocks the flow.
   */
  gradient: ((dy: Tensor, x: Tensor, y: Tensor) => Tensor) | null;
  complex?: (z: Tensor) => Tensor;
}

type Partial = (dy: Tensor, a: Tensor, b: Tensor, y: Tensor) => Tensor;

interface Binary extends Elementwise {
  /** In the shape of the result. `null` blocks the flow. */
  gradient: { a: Partial; b: Partial } | null;
  /** One of the two may be real. */
  complex?: (a: Tensor, b: Tensor) => Tensor;
  string?: (a: Tensor, b: Tensor, kernel: string) => Tensor;
  decompose?: (a: Tensor, b: Tensor) => Tensor;
  check?: (a: Tensor, b: Tensor) => void;
}

export function unaryOp(name: string, options: Unary): UnaryOp {
  const { kernel = kernelNameOf(name), takes, gives, plainAs, gradient, complex } = options;
  elementwiseOps.add(kernel);
  const definition = defineOp({
    name: kernel,
    inputs: { x: takes ?? (complex ? slot.numeric : slot.real) },
    outputs: oneOutput,
    infer: ({ x }) => (gives ? { shape: x.shape, dtype: gives(x.dtype) } : x),
    complex: complex && (({ x }) => complex(x)),
    gradient: gradient ? { x: (dy, { x, y }) => gradient(dy, asFloat(x), y) } : {},
  });
  return publicOp(
    name,
    <T extends Tensor>(x: TensorInput<T>): T => definition.call({ x: toTensor(x, 'x', plainAs) }) as T,
  );
}

export function binaryOp(name: string, options: Binary): BinaryOp {
  const {
    kernel = kernelNameOf(name),
    takes,
    gives,
    plainAs,
    gradient,
    complex,
    string,
    decompose,
    check,
  } = options;
  const operand = takes ?? (complex ? slot.numeric : slot.real);
  elementwiseOps.add(kernel);
  const definition = defineOp({
    name: kernel,
    inputs: { a: operand, b: operand },
    outputs: oneOutput,
    infer({ a, b }) {
      const dtype = commonDataType(a, b);
      return { shape: broadcastShapes(a.shape, b.shape), dtype: gives ? gives(dtype) : dtype };
    },
    check: check && (({ a, b }) => check(a, b)),
    complex: complex && (({ a, b }) => complex(a, b)),
    string: string && (({ a, b }) => string(a, b, kernel)),
    decompose: decompose && (({ a, b }) => decompose(a, b)),
    gradient: gradient
      ? {
          a: (dy, { a, b, y }) => gradientFor(a, gradient.a(dy, asFloat(a), asFloat(b), y)),
          b: (dy, { a, b, y }) => gradientFor(b, gradient.b(dy, asFloat(a), asFloat(b), y)),
        }
      : {},
  });
  return publicOp(name, <T extends Tensor>(a: TensorInput, b: TensorInput): T => {
    const inputs =
      gives === truth
        ? { a: toComparand(a, 'a', b), b: toComparand(b, 'b', a) }
        : { a: toTensor(a, 'a', plainAs), b: toTensor(b, 'b', plainAs) };
    // Kernels get operands of one dtype. A real operand stays real beside a complex one, which saves work.
    const dtype = commonDataType(inputs.a, inputs.b);
    if (inputs.a.dtype !== inputs.b.dtype && dtype !== 'complex64') {
      definition.infer(inputs, {});
      inputs.a = withDataType(inputs.a, dtype);
      inputs.b = withDataType(inputs.b, dtype);
    }
    return definition.call(inputs) as T;
  });
}
