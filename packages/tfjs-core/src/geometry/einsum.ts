// The steps of an einsum. Its labels are numbered: the result's first, and then those that are summed.
import type { TensorInfo } from '../types';
import { upTo } from './up-to';

/** `idDims` gives, for each operand, the numbers of its axes' labels. */
export function decodeEinsumEquation(
  equation: string,
  numTensors: number,
): { allDims: string[]; summedDims: number[]; idDims: number[][] } {
  const refuse = (reason: string): never => {
    throw new Error(`einsum: the equation '${equation}' ${reason}`);
  };
  const sides = equation.replace(/\s/g, '').split('->');
  if (sides.length !== 2 || equation.includes('...')) refuse("must have one '->', and no '...'");
  const [operands, result] = [sides[0].split(',').map((term) => [...term]), [...sides[1]]];
  if (operands.length !== numTensors) refuse(`has ${operands.length} operands, but there are ${numTensors}`);
  if (operands.some((labels) => new Set(labels).size < labels.length))
    refuse('repeats a label in an operand');
  if (!result.every((label) => operands.flat().includes(label))) refuse('has a label only in its result');
  const allDims = [...new Set([...result, ...operands.flat()])];
  return {
    allDims,
    summedDims: upTo(allDims.length).slice(result.length),
    idDims: operands.map((labels) => labels.map((label) => allDims.indexOf(label))),
  };
}

/** How to bring an operand's axes into the order of the labels, and the labels that it lacks. */
export function getEinsumPermutation(
  labelCount: number,
  labels: number[],
): { permutationIndices: number[]; expandDims: number[] } {
  const axes = upTo(labelCount).map((label) => labels.indexOf(label));
  return {
    permutationIndices: axes.filter((axis) => axis >= 0),
    expandDims: upTo(labelCount).filter((label) => axes[label] < 0),
  };
}

export function checkEinsumDimSizes(labelCount: number, idDims: number[][], tensors: TensorInfo[]): void {
  for (const label of upTo(labelCount)) {
    const sizes = tensors.flatMap(({ shape }, i) => shape.filter((_, axis) => idDims[i][axis] === label));
    if (new Set(sizes).size > 1) throw new Error(`einsum: axes with one label have the sizes [${sizes}]`);
  }
}

/** The labels in the order in which they are summed, and for each the operands that it brings in. */
export function getEinsumComputePath(
  summedDims: number[],
  idDims: number[][],
): { path: number[]; steps: number[][] } {
  // Where nothing is summed, one step with no label multiplies all.
  const path = summedDims.length > 0 ? summedDims : [-1];
  const firstStep = idDims.map((labels) =>
    path.findIndex((label) => label < 0 || labels.length === 0 || labels.includes(label)),
  );
  return {
    path,
    steps: upTo(path.length + 1).map((step) => upTo(idDims.length).filter((i) => firstStep[i] === step)),
  };
}
