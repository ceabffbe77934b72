// Specs of ops that work element by element, from a function of numbers.
import type { Contents } from './generate/contents';
import type { Draw } from './generate/draw';
import { build, buildComplex, filled, zip } from './reference/build';
import type { Complex } from './reference/complex';
import type { DType, NdArray } from './reference/nd-array';
import { broadcastShape } from './reference/shape';
import { spec } from './spec';
import type { Spec, SpecOptions } from './spec';

type Scalar = number | boolean;

interface Elementwise<Real, OnComplex> extends Omit<
  SpecOptions<readonly unknown[]>,
  'args' | 'reference' | 'verify'
> {
  reference: Real;
  /** For int32 operands, where it differs. Giving it adds int32 to the default `dtypes`. */
  int32?: Real;
  /** Giving it adds complex64 to the default `dtypes`. A number as its result is float32. */
  complex?: OnComplex;
  /** The result's dtype: the operands', unless given. A complex result is always complex64. */
  output?: DType | ((input: DType) => DType);
}

type OnNumbers = (...values: number[]) => Scalar;
type OnComplexes = (...values: Complex[]) => Complex | Scalar;

function evaluate(options: Elementwise<OnNumbers, OnComplexes>, operands: NdArray[]): NdArray {
  const { reference, int32 = reference, complex, output } = options;
  const [{ dtype: input }] = operands;
  const dtype = typeof output === 'function' ? output(input) : (output ?? input);
  if (input !== 'complex64' || !complex) {
    const f = input === 'int32' ? int32 : reference;
    return operands.length === 1 ? operands[0].map((x) => f(x), dtype) : zip(operands, f, dtype);
  }
  const shape = broadcastShape(...operands.map((x) => x.shape));
  const spread = operands.map((x) => x.broadcastTo(shape));
  const at = (i: number): Complex | Scalar =>
    complex(...spread.map((z): Complex => [z.values[i], z.imag?.[i] ?? 0]));
  const givesComplex = typeof complex(...operands.map((): Complex => [1, 1])) === 'object';
  if (givesComplex) return buildComplex(shape, (_, i) => at(i) as Complex);
  return build(shape, (_, i) => at(i) as Scalar, dtype === 'complex64' ? 'float32' : dtype);
}

function dtypesOf({ dtypes, int32, complex }: Elementwise<unknown, unknown>): readonly DType[] {
  return (
    dtypes ?? ['float32', ...(int32 ? ['int32' as const] : []), ...(complex ? ['complex64' as const] : [])]
  );
}

interface UnaryOptions<Params extends readonly unknown[]> extends Elementwise<
  (x: number, ...params: Params) => Scalar,
  (z: Complex) => Complex | Scalar
> {
  x?: Contents | ((draw: Draw) => Contents);
  /** Draws the arguments that follow the tensor. */
  params?: (draw: Draw) => Params;
}

interface BinaryOptions extends Elementwise<
  (a: number, b: number) => Scalar,
  (a: Complex, b: Complex) => Complex | Scalar
> {
  a?: Contents | ((draw: Draw) => Contents);
  b?: Contents | ((draw: Draw) => Contents);
}

function contentsOf(contents: BinaryOptions['a'], draw: Draw): Contents | undefined {
  return typeof contents === 'function' ? contents(draw) : contents;
}

export function unary<const Params extends readonly unknown[] = []>(
  op: string,
  options: UnaryOptions<Params>,
): Spec {
  const { reference, int32 = reference } = options;
  return spec<readonly unknown[]>(op, {
    computes: true,
    ...options,
    dtypes: dtypesOf(options),
    args: (draw) => [
      draw.tensor(draw.shape(), contentsOf(options.x, draw)),
      ...(options.params?.(draw) ?? []),
    ],
    reference: (x, ...params) => {
      const bind = (f: typeof reference): OnNumbers =>
        params.length === 0
          ? (f as unknown as OnNumbers)
          : (value) => f(value, ...(params as unknown as Params));
      return evaluate({ ...options, reference: bind(reference), int32: bind(int32) }, [x as NdArray]);
    },
  });
}

export function binary(op: string, options: BinaryOptions): Spec {
  const dtypes = dtypesOf(options);
  return spec<readonly unknown[]>(op, {
    computes: true,
    ...options,
    dtypes,
    args: (draw) => {
      const [a, b] = draw.broadcastShapes(2);
      return [draw.tensor(a, contentsOf(options.a, draw)), draw.tensor(b, contentsOf(options.b, draw))];
    },
    reference: (...operands) => evaluate(options, operands as NdArray[]),
    refuses: {
      'shapes that do not broadcast': [filled([2, 3], dtypes[0]), filled([2], dtypes[0])],
      ...options.refuses,
    },
  });
}
