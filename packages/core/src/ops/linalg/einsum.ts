import { attr } from '../../definition/attr';
import { defineOp } from '../../definition/define-op';
import { list, oneOutput, slot } from '../../definition/slots';
import { fail } from '../../engine/errors';
import { publicOp } from '../../engine/public-op';
import { type DataType, upcastType } from '../../tensor/dtype';
import { type TensorInput, toTensors } from '../../tensor/make';
import { sizeFromShape } from '../../tensor/shape';
import type { Tensor, TensorSpec } from '../../tensor/tensor';
import { range } from '../creation';
import { withDataType } from '../data-types';
import { mul } from '../elementwise';
import { gather } from '../indexing';
import { transpose } from '../movement';
import { sum } from '../reduction';
import { reshape } from '../views';
import { type Equation, type Label, parseEquation } from './einsum-equation';
import { matMul } from './products';

/** A tensor with a label for each axis. */
interface Term {
  readonly x: Tensor;
  readonly labels: readonly Label[];
}

function shapeOf({ x, labels }: Term, wanted: readonly Label[]): number[] {
  return wanted.map((label) => x.shape[labels.indexOf(label)]);
}

function permuted(x: Tensor, order: number[]): Tensor {
  return order.every((axis, i) => axis === i) ? x : transpose(x, order);
}

/** The tensor with one axis for each group of labels. */
function grouped(term: Term, groups: (readonly Label[])[]): Tensor {
  const order = groups.flat().map((label) => term.labels.indexOf(label));
  return reshape(
    permuted(term.x, order),
    groups.map((group) => sizeFromShape(shapeOf(term, group))),
  );
}

/** Drops the axes of size 1 that broadcast: the term does not depend on them. */
function withoutBroadcasts({ x, labels }: Term, sizes: Equation['sizes']): Term {
  const isKept = (_: unknown, axis: number): boolean => x.shape[axis] === sizes.get(labels[axis]);
  return labels.every(isKept)
    ? { x, labels }
    : { x: reshape(x, x.shape.filter(isKept)), labels: labels.filter(isKept) };
}

/** Takes diagonals until no label is there twice. */
function withoutRepeats(term: Term): Term {
  const { x, labels } = term;
  const second = labels.findIndex((label, axis) => labels.indexOf(label) < axis);
  if (second < 0) return term;
  const [first, n] = [labels.indexOf(labels[second]), x.shape[second]];
  const others = [...labels.keys()].filter((axis) => axis !== first && axis !== second);
  const flat = reshape(permuted(x, [first, second, ...others]), [
    n * n,
    ...others.map((axis) => x.shape[axis]),
  ]);
  return withoutRepeats({
    x: gather(flat, range(0, n * n, n + 1, 'int32')),
    labels: [first, ...others].map((axis) => labels[axis]),
  });
}

function summedTo(term: Term, needed: readonly Label[]): Term {
  const { x, labels } = term;
  const axes = [...labels.keys()].filter((axis) => !needed.includes(labels[axis]));
  return axes.length === 0
    ? term
    : { x: sum(x, axes), labels: labels.filter((label) => needed.includes(label)) };
}

/** Multiplies two terms, and sums over the labels that they share and that are not `needed` later. */
function contracted(a: Term, b: Term, needed: readonly Label[]): Term {
  const shared = a.labels.filter((label) => b.labels.includes(label));
  const batch = shared.filter((label) => needed.includes(label));
  const inner = shared.filter((label) => !needed.includes(label));
  const [rows, columns] = [a, b].map(({ labels }) => labels.filter((label) => !shared.includes(label)));
  // matMul transposes for nothing, so the inner axes stay on the side on which they are.
  const [flipA, flipB] = [
    rows.includes(a.labels[a.labels.length - 1]),
    inner.includes(b.labels[b.labels.length - 1]),
  ];
  // Dot products go through a sum, which is more accurate than a matrix product over a long axis.
  if (rows.length + columns.length === 0 && inner.length > 0) {
    const y = sum(mul(grouped(a, [batch, inner]), grouped(b, [batch, inner])), 1);
    return { x: reshape(y, shapeOf(a, batch)), labels: batch };
  }
  const isProduct = inner.length === 0;
  const left = grouped(a, flipA && !isProduct ? [batch, inner, rows] : [batch, rows, inner]);
  const right = grouped(b, flipB ? [batch, columns, inner] : [batch, inner, columns]);
  const y = isProduct ? mul(left, right) : matMul(left, right, flipA, flipB);
  const labels = [...batch, ...rows];
  return { x: reshape(y, [...shapeOf(a, labels), ...shapeOf(b, columns)]), labels: [...labels, ...columns] };
}

function evaluate(xs: Tensor[], { inputs, output, sizes }: Equation): Tensor {
  let terms = xs.map((x, i) => withoutRepeats(withoutBroadcasts({ x, labels: inputs[i] }, sizes)));
  const without = (...used: Term[]): Term[] => terms.filter((term) => !used.includes(term));
  const neededBy = (others: Term[]): Label[] => [...output, ...others.flatMap(({ labels }) => labels)];
  terms = terms.map((term) => summedTo(term, neededBy(without(term))));

  // Greedily: always the pair with the smallest result.
  while (terms.length > 1) {
    const pairs = terms.flatMap((a, i) =>
      terms.slice(i + 1).map((b) => {
        const needed = neededBy(without(a, b));
        const kept = [...new Set([...a.labels, ...b.labels])].filter((label) => needed.includes(label));
        return { a, b, needed, size: sizeFromShape(kept.map((label) => sizes.get(label) as number)) };
      }),
    );
    const { a, b, needed } = pairs.reduce((best, pair) => (pair.size < best.size ? pair : best));
    terms = [contracted(a, b, needed), ...without(a, b)];
  }
  return grouped(
    terms[0],
    output.map((label) => [label]),
  );
}

const parse = (xs: TensorSpec[], equation: string): Equation =>
  parseEquation(
    equation,
    xs.map(({ shape }) => shape),
  );

/** Bools count as 0 and 1. */
const commonType = (xs: TensorSpec[]): DataType =>
  xs.reduce<DataType>((all, x) => upcastType(all, x.dtype), 'int32');

/** Sums of products, over the axes that an equation leaves out of its output. */
const Einsum = defineOp({
  name: 'Einsum',
  inputs: { xs: list(slot.numeric) },
  outputs: oneOutput,
  attrs: { equation: attr.string() },
  infer({ xs }, { equation }) {
    const { output, sizes } = parse(xs, equation);
    return { shape: output.map((label) => sizes.get(label) as number), dtype: commonType(xs) };
  },
  decompose({ xs }, { equation }) {
    const dtype = commonType(xs);
    const realType = dtype === 'complex64' ? 'float32' : dtype;
    return evaluate(
      xs.map((x) => (x.dtype === 'complex64' ? x : withDataType(x, realType))),
      parse(xs, equation),
    );
  },
});

/**
 * Sums of products of one or two operands, in Einstein's notation: a letter for each axis, then `->` and those
 * of the result. Other letters are summed over, and a letter twice in one operand takes its diagonal. `...` stands for
 * the axes that are not named, which broadcast. Without `->`, the result has those and then the letters that
 * appear once, in alphabetical order.
 * @example einsum('ij,j->i', tensor([[1, 2], [3, 4]]), tensor([1, 1])).print(); // [3, 7]
 */
export const einsum = publicOp('einsum', (equation: string, ...tensors: TensorInput[]): Tensor => {
  // As in TensorFlow.js. The op itself takes any number, for the models that have them.
  if (tensors.length > 2) fail(`it takes one or two operands, but got ${tensors.length}. Nest the calls`);
  return Einsum.call({ xs: toTensors(tensors, 'tensors') }, { equation });
});
