// How a schedule reads the inputs of a chain into vectors.
import type { DeviceDataType } from '@isotensor/core/backend';
import type { Float, Int, Value, View } from '@isotensor/kernels';
import { gather, loadSplat, loadVector } from '../vector/instructions';

export interface Reading {
  readonly dtype: DeviceDataType;
  /** The stride from lane to lane, if it is one of these two. */
  readonly step: 0 | 1 | null;
}

/** For vectors along an axis of the views. It is text, so that it can be part of a variant. */
export function readingsOf(xs: readonly View[], axis: number): string {
  return JSON.stringify(
    xs.map(({ dtype, shape, strides }): Reading => {
      const stride = shape[axis] === 1 ? 0 : strides[axis];
      return { dtype, step: stride === 0 || stride === 1 ? stride : null };
    }),
  );
}

export const inputsOf = (readings: string): Reading[] => JSON.parse(readings) as Reading[];

/** A chain's numbers, which are passed as bits. */
export const floatsOf = (numbers: readonly Int[]): Float[] => numbers.map((bits) => bits.bitsAs('float32'));

/** Without a step, `address` is a vector. `offset` is a constant number of bytes, to a later vector. */
export function loadInput({ dtype, step }: Reading, address: Int, offset = 0): Value {
  const type = dtype === 'float32' ? dtype : 'int32';
  if (step === 1) return loadVector(type, address, offset).to(dtype);
  return (step === 0 ? loadSplat(type, address) : gather(type, address)).to(dtype);
}
