// Any portable kernel, one element after the other. Its code is there once, so it is the quickest to compile.
import {
  emit,
  type Int,
  int,
  type KernelSource,
  Local,
  local,
  loop,
  type ScalarType,
  select,
  uint,
  type Value,
} from '@isotensor/kernels';
import { retrace } from '@isotensor/kernels/gpu';
import { coordinatesOf, following, fromBits, ramp, Texels, type TexelSource, traceTexels } from './source';

/** The sizes of a portable kernel's grid. */
export function gridOf({ rank }: KernelSource): Int[] {
  return Array.from({ length: rank }, (_, axis) => emit('argument', 'int32', [], axis));
}

/** The texel of a grid's elements that a fragment gives. Past the end of the grid there are zeros. */
export function texelByElement<T extends ScalarType>(
  fragment: Int,
  grid: readonly Int[],
  type: T,
  elementAt: (at: Int[]) => Value<T>,
): Value<T> {
  const [first, innerSizes] = [fragment.shl(2), grid.slice(1)];
  const size = grid.reduce((product, factor) => product.mul(factor));
  const place = coordinatesOf(first, innerSizes).map((coordinate) => local(coordinate));
  const texel = new Local(fromBits(uint(0), type), true);
  loop(size.sub(first).min(4), (lane) => {
    const at = place.map((coordinate) => coordinate.get());
    texel.set(select(ramp(int(0)).eq(lane), elementAt(at), texel.get()));
    following(at, innerSizes).forEach((coordinate, axis) => place[axis].set(coordinate));
  });
  return texel.get();
}

export function byElement(source: KernelSource): TexelSource {
  const elementAt = (at: Int[]): Value =>
    retrace(source.body, source.result, ({ op, type, immediate }, [index]) => {
      if (op === 'coordinate') return at[immediate as number];
      return op === 'load' ? new Texels(type, immediate as number).element(index as Int) : undefined;
    });
  return {
    name: source.name,
    arguments: source.arguments,
    ...traceTexels((fragment) => [texelByElement(fragment, gridOf(source), source.result.type, elementAt)]),
  };
}
