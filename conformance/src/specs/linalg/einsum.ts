import * as tf from '@isotensor/core';
import {
  dotProduct,
  filled,
  forEachIndex,
  NUMERIC_DTYPES,
  ofPlanes,
  scatterSums,
  spec,
  stridedOffsets,
  stridesOf,
} from '../../authoring';
import type { Draw, NdArray, Spec } from '../../authoring';

/** Digits stand for the axes under an ellipsis, counted from its end. */
function spelledOut(equation: string, xs: NdArray[]): { inputs: string[]; output: string } {
  const [left, right] = equation.replaceAll(' ', '').split('->');
  const digits = (count: number): string => '876543210'.slice(9 - count);
  const terms = left.split(',');
  const spreads = terms.map((term, i) => xs[i].rank - term.replace('...', '').length);
  const lone = [...left].filter((letter) => /[a-z]/i.test(letter) && left.split(letter).length === 2);
  return {
    inputs: terms.map((term, i) => term.replace('...', digits(spreads[i]))),
    output: (right ?? `...${lone.sort().join('')}`).replace('...', digits(Math.max(...spreads))),
  };
}

/** Adds up one product for each value of all the labels together. */
function einsum(equation: string, ...xs: NdArray[]): NdArray {
  const { inputs, output } = spelledOut(equation, xs);
  const sizes = new Map<string, number>();
  inputs.forEach((term, i) =>
    xs[i].shape.forEach((size, axis) => (sizes.get(term[axis]) ?? 1) === 1 && sizes.set(term[axis], size)),
  );
  const offsetsOf = (term: string, shape: readonly number[]): Int32Array => {
    const strideOf = (label: string): number =>
      stridesOf(shape).reduce(
        (sum, stride, axis) => sum + (term[axis] === label && shape[axis] > 1 ? stride : 0),
        0,
      );
    return stridedOffsets([...sizes.values()], [...sizes.keys()].map(strideOf));
  };
  const shape = [...output].map((label) => sizes.get(label) ?? 0);
  const [targets, sources] = [
    offsetsOf(output, shape),
    inputs.map((term, i) => offsetsOf(term, xs[i].shape)),
  ];
  const [isComplex, wraps] = [xs[0].dtype === 'complex64', xs[0].dtype === 'int32'];

  // A complex product is the sum, over each choice of planes, of a real product times a power of i.
  const plane = (parity: number): NdArray => {
    const scatter = (add: (offset: number, term: number) => void): void =>
      forEachIndex(
        xs.map(() => (isComplex ? 2 : 1)),
        (choice) => {
          const power = choice.reduce((a, b) => a + b, 0);
          if (power % 2 !== parity) return;
          const planes = xs.map((x, i) => (choice[i] && x.imag) || x.values);
          for (let n = 0; n < targets.length; n++) {
            let term = power % 4 < 2 ? 1 : -1;
            for (let i = 0; i < xs.length; i++) {
              term = wraps ? Math.imul(term, planes[i][sources[i][n]]) : term * planes[i][sources[i][n]];
            }
            add(targets[n], term);
          }
        },
      );
    return scatterSums(shape, scatter, wraps ? 'int32' : 'float32');
  };
  return isComplex ? ofPlanes(plane(0), plane(1)) : plane(0);
}

function drawEinsum(draw: Draw): [string, ...NdArray[]] {
  const spread = draw.bool(0.3) ? draw.shape({ maxRank: 2, budget: 4 }) : undefined;
  const letters = [...'bZiAk'.slice(0, draw.int(1, 5))];
  const sizes = draw.sizes(letters.length, { budget: draw.budget / (spread ? 4 : 1) });
  const withEllipsis = (labels: string[], place: number): string =>
    (spread ? labels.toSpliced(place, 0, '...') : labels).join('');
  const operands = draw.list(draw.pick(1, 2, 2, 2, 3, 4), () => {
    const axes = draw.permutation(letters.length).slice(0, draw.pick(0, 1, 2, 2, 3, 3, 4));
    if (draw.bool(0.2) && sizes[axes[0]] <= 6) axes.splice(draw.int(0, axes.length), 0, axes[0]);
    const place = draw.int(0, axes.length);
    const shape = axes.map((axis) => sizes[axis]).toSpliced(place, 0, ...draw.broadcastable(spread ?? []));
    return {
      term: withEllipsis(
        axes.map((axis) => letters[axis]),
        place,
      ),
      x: draw.tensor(shape),
    };
  });
  const left = operands.map(({ term }) => term).join(draw.pick(',', ', '));
  const kept = draw
    .permutation(letters.length)
    .map((axis) => letters[axis])
    .filter((letter) => left.includes(letter) && draw.bool(0.6));
  const right = draw.bool(0.8) ? `->${withEllipsis(kept, draw.int(0, kept.length))}` : '';
  return [left + right, ...operands.map(({ x }) => x)];
}

const matrix = filled([2, 3]);

export const einsumSpecs: Spec[] = [
  spec('einsum', {
    dtypes: NUMERIC_DTYPES,
    args: drawEinsum,
    // Only the op, which models use, takes more than two operands.
    call: (equation, ...xs) =>
      xs.length > 2 ? tf.engine().runKernel('Einsum', { xs }, { equation }) : tf.einsum(equation, ...xs),
    reference: einsum,
    accuracy: dotProduct(4),
    // Sums may be taken before products, which turns some NaN into infinity.
    edges: 'none',
    examples: [['...i->', filled([2, 3, 4])]],
    refuses: {
      'too few operands': ['ij,jk->ik', matrix],
      'a term of another rank': ['ijk->i', matrix],
      'sizes that differ': ['ij,jk->ik', matrix, matrix],
      'a diagonal that is not square': ['ii->i', matrix],
      'an output letter in no operand': ['ij->k', matrix],
      'an output letter twice': ['ij->ii', matrix],
      'two arrows': ['ij->i->i', matrix],
      'two ellipses': ['...i...->i', matrix],
      'a digit': ['i1->i', matrix],
    },
    effort: 2,
  }),
  spec('dot', {
    dtypes: NUMERIC_DTYPES,
    args: (draw) => {
      const [m, k, n] = draw.sizes(3);
      return [draw.tensor(draw.bool() ? [k] : [m, k]), draw.tensor(draw.bool() ? [k] : [k, n])];
    },
    reference: (a, b) => einsum(`${a.rank === 1 ? 'k' : 'ik'},${b.rank === 1 ? 'k' : 'kj'}`, a, b),
    accuracy: dotProduct(),
    refuses: { 'inner sizes that differ': [filled([2]), filled([3])], 'a scalar': [filled([]), filled([])] },
    effort: 0.5,
  }),
  spec('outerProduct', {
    dtypes: NUMERIC_DTYPES,
    args: (draw) => draw.sizes(2).map((length) => draw.tensor([length])),
    reference: (a, b) => einsum('i,j', a, b),
    accuracy: dotProduct(),
    refuses: { 'a matrix': [matrix, filled([3])] },
    effort: 0.5,
  }),
];
