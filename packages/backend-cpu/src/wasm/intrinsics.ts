// The instructions of vector/instructions.ts as WebAssembly, and the other ways in which a value comes to be.
import type { Value } from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
import { ARGUMENTS_ADDRESS } from '../memory/heap';
import type { Bytes } from './binary';
import { control, f32, f32x4, get, i32, i32x4, memarg, v128 } from './opcodes';

export const LANES = 4;

/** From a value, and the code that pushes each of its operands as it is, to its code. */
type Encoding = (value: Value, operands: readonly Bytes[]) => Bytes;

const scalarKind = ({ type }: Value): typeof f32 | typeof i32 => (type === 'float32' ? f32 : i32);
const vectorKind = ({ type }: Value): typeof f32x4 | typeof i32x4 => (type === 'float32' ? f32x4 : i32x4);
const offsetOf = ({ immediate }: Value): number => immediate as number;

export function encodeConstant(value: Value): Bytes {
  return scalarKind(value).const(value.immediate as number);
}

export function encodeSplat(value: Value, scalar: Bytes): Bytes {
  if (value.op === 'constant') {
    const lanes = value.type === 'float32' ? new Float32Array(LANES) : new Int32Array(LANES);
    const number = value.immediate as number;
    return v128.const(lanes.fill(value.type === 'bool' ? -number : number));
  }
  return [value.type === 'bool' ? [i32.const(0), scalar, i32.sub] : scalar, vectorKind(value).splat];
}

const ifAbove = (count: Bytes, bound: number): Bytes => [count, i32.const(bound), i32.gt_s, control.if];

const storePart: Encoding = (value, [address, vector, count]) =>
  upTo(LANES - 1).map((i) => {
    const storeLane = [address, vector, v128.store32_lane, memarg(offsetOf(value) + 4 * i), i];
    return [ifAbove(count, i), storeLane, control.end];
  });

export const INTRINSICS: Record<string, Encoding | undefined> = {
  argument: (value) => [i32.const(ARGUMENTS_ADDRESS), scalarKind(value).load, memarg(4 * offsetOf(value))],
  'cpu.parameter': ({ immediate }) => get(immediate as number),
  'cpu.load': (value, [address]) => [
    address,
    (value.vector ? v128 : scalarKind(value)).load,
    memarg(offsetOf(value)),
  ],
  'cpu.loadSplat': (value, [address]) => [address, v128.load32_splat, memarg(offsetOf(value))],
  'cpu.gather': (_, [addresses]) =>
    upTo(LANES).reduce<Bytes>((others, i) => {
      const address = [addresses, i32x4.extract_lane, i];
      return i === 0
        ? [address, v128.load32_zero, memarg(0)]
        : [address, others, v128.load32_lane, memarg(0), i];
    }, []),
  'cpu.store': (value, operands) => [
    operands,
    (value.vector ? v128 : scalarKind(value)).store,
    memarg(offsetOf(value)),
  ],
  'cpu.storeFirst'(value, operands) {
    const [address, vector, count] = operands;
    const wholly = [address, vector, v128.store, memarg(offsetOf(value))];
    return [ifAbove(count, LANES - 1), wholly, control.else, storePart(value, operands), control.end];
  },
  'cpu.storePart': storePart,
  'cpu.laneNumbers': () => v128.const(Int32Array.from(upTo(LANES))),
  'cpu.lane': (value, [vector]) => [vector, vectorKind(value).extract_lane, value.immediate as number],
  'cpu.shuffle': ({ immediate }, operands) => [operands, v128.shuffle(immediate as number[])],
  'cpu.anyLane': (_, [mask]) => [mask, v128.any_true],
};
