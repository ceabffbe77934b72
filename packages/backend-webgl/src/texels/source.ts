// Every tensor is one flat run of texels with four 32-bit elements each, whatever its shape and its dtype.
// So a reshape is free, and no kernel ever waits for its operands to be packed or unpacked.
import {
  type Block,
  type Bool,
  emit,
  type Int,
  int,
  type ScalarType,
  traceBlock,
  type Value,
} from '@isotensor/kernels';

export const LANES = [0, 1, 2, 3];

/** How many texels hold this many elements. */
export const texelsFor = (size: number): number => Math.ceil(size / 4);

/** What this backend adds to the kernel language. A `vector` value is the four lanes of a texel. */
export type TexelInstruction = `webgl.${
  | 'fragment'
  | 'quotient'
  | 'fetch'
  | 'fetchLayer'
  | 'fetchFloats'
  | 'lane'
  | 'pick'
  | 'pack'
  | 'ramp'
  | 'any'}`;

/** A kernel as a fragment shader runs it: each fragment gives a texel to each layer of its target. */
export interface TexelSource {
  readonly name: string;
  readonly arguments: readonly ('float32' | 'int32')[];
  readonly body: Block;
  readonly results: readonly Value[];
  /** Whether the target is a float texture for the app, and not one of ours. */
  readonly writesFloats?: boolean;
  /** How many steps each turn of an innermost loop takes. */
  readonly copies?: number;
}

function instruction<T extends ScalarType>(
  op: TexelInstruction,
  type: T,
  args: readonly Value[],
  vector: boolean,
  immediate?: number,
): Value<T> {
  return emit(op, type, args, immediate, vector);
}

/** `compute` gets the number of its fragment. */
export function traceTexels(compute: (fragment: Int) => Value[]): Pick<TexelSource, 'body' | 'results'> {
  let results: Value[] = [];
  const body = traceBlock(() => {
    results = compute(instruction('webgl.fragment', 'int32', [], false));
  });
  return { body, results };
}

export function laneOf<T extends ScalarType>(value: Value<T>, lane: number): Value<T> {
  return value.vector ? instruction('webgl.lane', value.type, [value], false, lane) : value;
}

export function pack<T extends ScalarType>(lanes: readonly Value<T>[]): Value<T> {
  return instruction('webgl.pack', lanes[0].type, lanes, true);
}

/** `first`, and the three numbers after it. */
export const ramp = (first: Int): Int => instruction('webgl.ramp', 'int32', [first], true);

export const any = (lanes: Bool): Bool => instruction('webgl.any', 'bool', [lanes], false);

export function fromBits<T extends ScalarType>(bits: Value<'uint32'>, type: T): Value<T> {
  return (type === 'bool' ? bits.to('bool') : bits.bitsAs(type as 'int32')) as Value as Value<T>;
}

/** A texture that a kernel reads. WebGL makes a read outside of it harmless, but of no fixed value. */
export class Texels<T extends ScalarType = ScalarType> {
  constructor(
    readonly type: T,
    private readonly buffer: number,
  ) {}

  texel(index: Int): Value<T> {
    return fromBits(instruction('webgl.fetch', 'uint32', [index], true, this.buffer), this.type);
  }

  /** A texel of a texture that has several layers. */
  texelOfLayer(index: Int, layer: Int): Value<T> {
    return fromBits(instruction('webgl.fetchLayer', 'uint32', [index, layer], true, this.buffer), this.type);
  }

  /** A texel of the app's float texture, or of a picture. */
  floatsAt(x: Int, y: Int): Value<'float32'> {
    return instruction('webgl.fetchFloats', 'float32', [x, y], true, this.buffer);
  }

  element(index: Int): Value<T> {
    const texel = instruction('webgl.fetch', 'uint32', [index.shr(2)], true, this.buffer);
    return fromBits(pick(texel, index.and(3)), this.type);
  }

  /** The elements at four indices. */
  gather(indices: Int): Value<T> {
    return pack(LANES.map((lane) => this.element(laneOf(indices, lane))));
  }
}

/** The lane of a texel whose number is known only when the kernel runs. */
export function pick<T extends ScalarType>(texel: Value<T>, lane: Int): Value<T> {
  return instruction('webgl.pick', texel.type, [texel, lane], false);
}

/** Where an index lies in a grid. The size of the first axis does not matter, and is not given. */
export function coordinatesOf(index: Int, innerSizes: readonly Int[]): Int[] {
  const coordinates: Int[] = [];
  let rest = index;
  for (const size of innerSizes.toReversed()) {
    const quotient = instruction('webgl.quotient', 'int32', [rest, size], false);
    coordinates.unshift(rest.sub(quotient.mul(size)));
    rest = quotient;
  }
  return [rest, ...coordinates];
}

/** The coordinates that follow these, in row-major order. It takes no division. */
export function following(at: readonly Int[], innerSizes: readonly Int[]): Int[] {
  const next: Int[] = [];
  let carry = int(1);
  for (let axis = at.length - 1; axis > 0; axis--) {
    const raised = at[axis].add(carry);
    carry = raised.eq(innerSizes[axis - 1]).to('int32');
    next.unshift(raised.and(carry.sub(1)));
  }
  return [at[0].add(carry), ...next];
}
