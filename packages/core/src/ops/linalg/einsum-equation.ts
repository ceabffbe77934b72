import { fail } from '../../engine/errors';
import type { Shape } from '../../tensor/shape';

/** A letter, or for an axis under the ellipsis its place from the ellipsis's end. */
export type Label = string | number;

export interface Equation {
  readonly inputs: Label[][];
  readonly output: Label[];
  readonly sizes: Map<Label, number>;
}

const TERM = /^([a-z]*)(\.{3})?([a-z]*)$/i;

/** The labels of a term. `spread` says how many axes its ellipsis stands for, from its number of letters. */
function labelsOf(term: string, spread: (letters: number) => number): Label[] {
  const [, before, ellipsis, after] =
    TERM.exec(term) ?? fail(`"${term}" must be letters and at most one "..."`);
  const length = ellipsis ? spread(before.length + after.length) : 0;
  return [...before, ...Array.from({ length }, (_, i) => length - i), ...after];
}

function sizesOf(inputs: Label[][], shapes: readonly Shape[]): Map<Label, number> {
  const sizes = new Map<Label, number>();
  inputs.forEach((labels, i) =>
    labels.forEach((label, axis) => {
      const [size, known] = [shapes[i][axis], sizes.get(label)];
      const broadcasts = typeof label === 'number' && (size === 1 || known === 1);
      if (known !== undefined && known !== size && !broadcasts) {
        fail(`axis ${axis} of operand ${i}, of shape [${shapes[i]}], must have size ${known}`);
      }
      if (known === undefined || known === 1) sizes.set(label, size);
    }),
  );
  return sizes;
}

export function parseEquation(equation: string, shapes: readonly Shape[]): Equation {
  const [left, right, ...more] = equation.replace(/\s/g, '').split('->');
  const terms = left.split(',');
  if (more.length > 0) fail(`"${equation}" must have at most one "->"`);
  if (terms.length !== shapes.length) {
    fail(`"${equation}" is for ${terms.length} operands, but found ${shapes.length}`);
  }
  const inputs = terms.map((term, i) => {
    const labels = labelsOf(term, (letters) => shapes[i].length - letters);
    if (labels.length !== shapes[i].length)
      fail(`"${term}" does not fit operand ${i}, of shape [${shapes[i]}]`);
    return labels;
  });
  const sizes = sizesOf(inputs, shapes);

  const letters = left.match(/[a-z]/gi) ?? ([] as string[]);
  const lone = letters.filter((letter) => letters.indexOf(letter) === letters.lastIndexOf(letter));
  const output = labelsOf(right ?? `...${lone.sort().join('')}`, () => sizes.size - new Set(letters).size);
  output.forEach((label, axis) => {
    if (!sizes.has(label)) fail(`the output's "${label}" is in no operand`);
    if (output.indexOf(label) < axis) fail(`the output has "${label}" twice`);
  });
  return { inputs, output, sizes };
}
