import type { Tensor, TensorSpec } from '@isotensor/core';
import { broadcastShapes, type Shape } from '@isotensor/core/backend';
import type { Link } from '@isotensor/core/internal';
import { defineKernelOf } from '../../kernel';
import { broadcast, permuted, type View, viewOf } from '../../portable';
import { scheduled } from '../../schedules';
import { chainOf } from '../elementwise/chain';
import { materialized } from '../movement/copy';
import { linesAlong } from '../reduction/lines';
import { softmaxLines } from '../reduction/softmax';
import { NO_EPILOGUE } from './epilogue';
import { solveMatMul } from './matmul';

const productOf = (a: View, b: View): TensorSpec => ({
  shape: a.shape.with(-1, b.shape.at(-1) as number),
  dtype: 'float32',
});

/** It holds the scores, but reads the heads where they are. */
const attend = scheduled('attention', ({ query, key, value, logits, xs, perm }, output) => {
  const spec = productOf(query, key);
  const inEpilogue = logits && xs.length === 0 && { activation: logits.chain, numbers: logits.numbers };
  const scores = solveMatMul({ a: query, b: key, epilogue: inEpilogue || NO_EPILOGUE }, spec);
  const x = logits && !inEpilogue ? logits.chain.map(spec, [scores, ...xs], logits.numbers) : scores;
  const a = viewOf(softmaxLines({ ...linesAlong(x, -1), log: false }, spec));
  const mixed = solveMatMul({ a, b: value, epilogue: NO_EPILOGUE }, productOf(a, value));
  return materialized(mixed, permuted(viewOf(mixed), perm), output);
});

type Inputs = Record<'query' | 'key' | 'value', Tensor> & { xs: Tensor[] };

defineKernelOf<Inputs>('FusedAttention', (inputs, attrs, output) => {
  const { perms, links } = attrs as { perms: number[][]; links?: Link[] };
  const views = [inputs.query, inputs.key, inputs.value].map((x, i) => permuted(viewOf(x), perms[i]));
  const batch = views.reduce<Shape>((all, { shape }) => broadcastShapes(all, shape.slice(0, -2)), []);
  const [query, key, value] = views.map((x) => broadcast(x, [...batch, ...x.shape.slice(-2)]));
  const xs = inputs.xs.map((x) => viewOf(x));
  return attend({ query, key, value, logits: links && chainOf(links), xs, perm: perms[3] }, output);
});
