import type { TypedArray } from './dtype';

export enum Rank {
  R0 = 'R0',
  R1 = 'R1',
  R2 = 'R2',
  R3 = 'R3',
  R4 = 'R4',
  R5 = 'R5',
  R6 = 'R6',
}

export interface ShapeMap {
  R0: number[];
  R1: [number];
  R2: [number, number];
  R3: [number, number, number];
  R4: [number, number, number, number];
  R5: [number, number, number, number, number];
  R6: [number, number, number, number, number, number];
}

export interface ArrayMap {
  R0: number;
  R1: number[];
  R2: number[][];
  R3: number[][][];
  R4: number[][][][];
  R5: number[][][][][];
  R6: number[][][][][][];
}

export type ScalarLike = number | boolean | string;

/** Arrays of `T`, nested to any depth. */
export type RecursiveArray<T> = (T | RecursiveArray<T>)[];

/** Plain data that converts to a tensor: a value, a typed array, or arrays of these nested to any depth. */
export type TensorLike = ScalarLike | TypedArray | Uint8ClampedArray | readonly TensorLike[];
