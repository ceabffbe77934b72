// What custom ops import from TensorFlow.js's insides to take their arguments.
import { type DataType, Tensor, type TensorInput } from '@isotensor/core';
import { inferShape as inferCoreShape, publicOp, toTensor } from '@isotensor/core/internal';

type Parsing = DataType | 'numeric' | 'string_or_numeric';

export function getGlobalTensorClass(): typeof Tensor {
  return Tensor;
}

export function inferShape(values: unknown, dtype: DataType = 'float32'): number[] {
  return inferCoreShape(values, dtype);
}

/** An op's argument as a tensor, which must be of the kind that `parseAs` names. */
export function convertToTensor<T extends Tensor>(
  value: TensorInput<T>,
  argumentName: string,
  opName: string,
  parseAs: Parsing = 'numeric',
): T {
  return publicOp(opName, () => {
    const plainAs = (['float32', 'int32', 'bool'] as const).find((dtype) => dtype === parseAs);
    const tensor = toTensor(value, argumentName, plainAs);
    const fits = { numeric: tensor.dtype !== 'string', string_or_numeric: true }[parseAs as 'numeric'];
    if (fits ?? tensor.dtype === parseAs) return tensor;
    throw new Error(`${opName}: ${argumentName} must be ${parseAs}, but is ${tensor.dtype}`);
  })();
}

export function convertToTensorArray<T extends Tensor>(
  values: TensorInput<T>[],
  argumentName: string,
  opName: string,
  parseAs?: Parsing,
): T[] {
  if (!Array.isArray(values)) throw new Error(`${opName}: ${argumentName} must be an array`);
  return values.map((value, i) => convertToTensor(value, `${argumentName}[${i}]`, opName, parseAs));
}
