import { tidy } from '@isotensor/core';
import { evaluate } from '../compile/evaluate';
import { inferredOp, type Term } from '../compile/shaped-program';

/** Those of some float32 constants that hold no NaN and no infinity, found with one wait for the device. */
export function finiteAmong(terms: readonly Term[]): Set<Term> {
  if (terms.length === 0) return new Set();
  const xs = terms.map((x) => inferredOp('Sum', { x }).outputs[0]);
  const sums = tidy(() => evaluate(inferredOp('Pack', { xs }, { axis: 0 }).outputs)[0].dataSync());
  return new Set(terms.filter((_, i) => Number.isFinite(sums[i])));
}
