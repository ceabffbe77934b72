// The `test_util` namespace.
import { type RecursiveArray, type TensorLike, test_util, type TypedArray } from '@isotensor/core';
import { backend } from '../runtime/backends';
import { encodeString } from './values';

export const TEST_EPSILON_FLOAT16 = 0.1;

/** How close two results must be on the active backend. */
export function testEpsilon(): number {
  return backend().floatPrecision() === 32 ? 1e-3 : TEST_EPSILON_FLOAT16;
}

/** Throws unless the values are within `epsilon` of each other. */
export function expectArraysClose(actual: TensorLike, expected: TensorLike, epsilon?: number | null): void {
  const kinds = [actual, expected].filter(ArrayBuffer.isView).map((array) => array.constructor.name);
  if (new Set(kinds).size > 1) throw new Error(`Expected a ${kinds[1]}, but found a ${kinds[0]}.`);
  test_util.expectArraysClose(actual, expected, epsilon ?? undefined);
}

export function expectArraysEqual(actual: TensorLike, expected: TensorLike): void {
  expectArraysClose(actual, expected, 0);
}

export function expectNumbersClose(actual: number, expected: number, epsilon?: number): void {
  expectArraysClose(actual, expected, epsilon);
}

export function expectValuesInRange(actual: TypedArray | number[], low: number, high: number): void {
  const i = actual.findIndex((value) => value < low || value > high);
  if (i >= 0) throw new Error(`Expected values in [${low}, ${high}], but found ${actual[i]} at ${i}.`);
}

export function expectArrayBuffersEqual(actual: ArrayBuffer, expected: ArrayBuffer): void {
  expectArraysEqual(new Uint8Array(actual), new Uint8Array(expected));
}

export interface DoneFn {
  (): void;
  fail: (message?: Error | string) => void;
}

export function expectPromiseToFail(start: () => Promise<unknown>, done: DoneFn): void {
  start().then(
    () => done.fail(),
    () => done(),
  );
}

/** Replaces each string in nested lists with its bytes, in place. */
export function encodeStrings(nested: RecursiveArray<unknown>): RecursiveArray<Uint8Array> {
  (nested as unknown[]).forEach((item, i) => {
    nested[i] = Array.isArray(item) ? encodeStrings(item) : encodeString(item as string);
  });
  return nested as RecursiveArray<Uint8Array>;
}

/** A silent, looping video in a corner of the page, once its first frame is there. */
export function createVideoElement(source: HTMLSourceElement): Promise<HTMLVideoElement> {
  const settings = { playsInline: true, muted: true, loop: true, preload: 'auto' };
  const video = Object.assign(document.createElement('video'), settings);
  video.style.cssText = 'position: fixed; inset: 0 auto auto 0';
  video.append(source);
  return new Promise((resolve) => {
    video.onloadeddata = () => resolve(video);
    video.load();
  });
}

/** Resolves once the video shows a frame. */
export async function play(video: HTMLVideoElement): Promise<void> {
  await video.play();
  if (video.requestVideoFrameCallback)
    await new Promise((resolve) => video.requestVideoFrameCallback(resolve));
}
