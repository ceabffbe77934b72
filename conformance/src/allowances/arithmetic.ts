// What a backend declares of its device's arithmetic, and what that adds to an op's accuracy class.
import * as tf from '@isotensor/core';
import { widened } from '../accuracy';
import type { Accuracy } from '../accuracy';
import type { DType } from '../reference/nd-array';
import { accuracyOf } from '../spec';
import type { Spec } from '../spec';
import { roundingsOf } from './roundings';

const CORRECTLY_ROUNDED = 0.5;

/** The active backend's, with IEEE 754 for whatever it leaves unsaid. */
export function declaredArithmetic(): Required<tf.Arithmetic> {
  const { flushesSubnormals = false, ...errors } = tf.backend().arithmetic ?? {};
  const [divisionUlps, sqrtUlps] = (['divisionUlps', 'sqrtUlps'] as const).map((name) => {
    const ulps = errors[name] ?? CORRECTLY_ROUNDED;
    if (Number.isFinite(ulps) && ulps >= CORRECTLY_ROUNDED) return ulps;
    throw new Error(`The backend's arithmetic.${name} must be a number from 0.5 up, but is ${ulps}.`);
  });
  return { flushesSubnormals, divisionUlps, sqrtUlps };
}

/** For reports. Empty for a backend that keeps to IEEE 754. */
export function describeArithmetic({ flushesSubnormals, divisionUlps, sqrtUlps }: tf.Arithmetic): string[] {
  const inexact = Object.entries({ division: divisionUlps, 'square root': sqrtUlps });
  return [
    ...(flushesSubnormals ? ['subnormals may count as zero in arithmetic'] : []),
    ...inexact.flatMap(([name, ulps = 0]) =>
      ulps > CORRECTLY_ROUNDED ? [`${name} within ${ulps} ULP`] : [],
    ),
  ];
}

/** The op's class, and for each division and root in its formula what that may lose beyond rounding. */
export function allowedAccuracy(spec: Spec, dtype: DType, arithmetic: Required<tf.Arithmetic>): Accuracy {
  const [divisions, roots] = roundingsOf(spec.op, dtype);
  const extra =
    divisions * (arithmetic.divisionUlps - CORRECTLY_ROUNDED) +
    roots * (arithmetic.sqrtUlps - CORRECTLY_ROUNDED);
  return extra > 0 ? widened(accuracyOf(spec, dtype), extra) : accuracyOf(spec, dtype);
}
