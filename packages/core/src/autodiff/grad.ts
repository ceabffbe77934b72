import { runKernel } from '../engine/dispatch';
import { checkFunction, describeValue } from '../engine/errors';
import { scoped } from '../engine/scope';
import { type TensorInput, toTensor, toTensors } from '../tensor/make';
import { sameShape } from '../tensor/shape';
import { type NamedTensorMap, type Scalar, Tensor } from '../tensor/tensor';
import { Variable, variables } from '../tensor/variable';
import { backpropagate, constantGradient, GradientSums } from './backpropagate';
import { recording, Tape } from './tape';

function identity(x: Tensor): Tensor {
  return runKernel('Identity', { x }) as Tensor;
}

function recorded(tape: Tape, f: () => Tensor): Tensor {
  // A kernel may take a gradient of its own, which the tapes outside of it must not see.
  const { tapes, kernelDepth } = recording;
  recording.tapes = kernelDepth > 0 ? [tape] : [...tapes, tape];
  recording.kernelDepth = 0;
  try {
    return scoped(f);
  } finally {
    Object.assign(recording, { tapes, kernelDepth });
  }
}

/**
 * The value of `f`, and its gradient for each source; `undefined` for a source that it does not depend on.
 * @param originals where the sources are arguments of `f`, the tensors that the caller passed for them.
 */
export function differentiate(
  caller: string,
  f: () => Tensor,
  sources: Tensor[],
  dy?: TensorInput,
  originals?: Tensor[],
): { value: Tensor; grads: (Tensor | undefined)[] } {
  const tape = new Tape([...sources, ...(originals ?? [])]);
  const sums = new GradientSums();
  try {
    const value = recorded(tape, f);
    if (!(value instanceof Tensor)) {
      throw new Error(`${caller}: f must return a tensor, but returned ${describeValue(value)}`);
    }
    if (!tape.dependent.has(value.valueId)) {
      throw new Error(
        `${caller}: the result of f does not depend on what it is differentiated by. ` +
          'All the ops from there to the result must run inside f.',
      );
    }
    tape.unread.delete(value.valueId);
    const followed = originals ? argumentsAsRead(caller, tape, sources, originals) : sources;
    if (!tape.watched.has(value.valueId) && [value, ...sources].every(({ dtype }) => dtype === 'bool')) {
      throw new Error(`${caller}: logic on bools has no gradient`);
    }
    const upstream = seed(caller, value, dy);
    if (tape.watched.has(value.valueId)) sums.add(value, upstream);
    backpropagate(tape, sums);
    const grads = followed.map((source) => {
      const sum = sums.get(source);
      return sum && dependentOn(value, identity(sum));
    });
    return { value, grads };
  } finally {
    tape.dispose();
    sums.dispose();
  }
}

/**
 * A tensor that `f` captures is a constant, even if it is passed as well. But where `f` ignores the
 * parameter, as in `grad(() => w.square())(w)`, the captured tensor is what the caller means.
 */
function argumentsAsRead(caller: string, tape: Tape, parameters: Tensor[], originals: Tensor[]): Tensor[] {
  const isRead = ({ valueId }: Tensor): boolean => !tape.unread.has(valueId);
  const read = parameters.map((parameter, i) => {
    const tensor = [parameter, originals[i]].find(isRead);
    if (!tensor) throw new Error(`${caller}: no op inside f reads argument ${i}`);
    return tensor;
  });
  if (originals.some(isRead)) tape.watchOnly(read);
  return read;
}

function seed(caller: string, value: Tensor, dy?: TensorInput): Tensor {
  if (dy == null) return constantGradient(value, 1);
  const given = toTensor(dy, 'dy', 'float32');
  if (!sameShape(given.shape, value.shape)) {
    throw new Error(
      `${caller}: dy must have the shape of f's result, [${value.shape}], but has [${given.shape}]`,
    );
  }
  const dtype = value.dtype === 'complex64' ? value.dtype : 'float32';
  if (given.dtype === dtype) return given;
  if (given.dtype !== 'float32') throw new Error(`${caller}: dy must be ${dtype}, but is ${given.dtype}`);
  return runKernel('Cast', { x: given }, { dtype }) as Tensor;
}

/** A gradient can be constant. Its own gradient is then zero, and no sign of a mistake. */
function dependentOn(value: Tensor, gradient: Tensor): Tensor {
  for (const { dependent } of recording.tapes) {
    if (dependent.has(value.valueId)) dependent.add(gradient.valueId);
  }
  return gradient;
}

function withRespectTo(
  caller: string,
  f: (...args: Tensor[]) => Tensor,
  args: Tensor[],
  dy?: TensorInput,
): { value: Tensor; grads: Tensor[] } {
  // Each argument gets an identity of its own: one tensor may be passed twice, or also be captured by f.
  const own = args.map(identity);
  const { value, grads } = differentiate(caller, () => f(...own), own, dy, args);
  return { value, grads: grads.map((grad, i) => grad ?? dependentOn(value, constantGradient(args[i], 0))) };
}

/**
 * The gradient of a function of one tensor. The result takes `x` and, optionally, the gradient `dy` of f's
 * result, which is otherwise all ones. It can be differentiated again.
 * @example grad((x) => mul(x, x))(tensor([1, 2])).print(); // [2, 4]
 */
export function grad(f: (x: Tensor) => Tensor): (x: TensorInput, dy?: TensorInput) => Tensor {
  checkFunction('grad', f);
  return (x, dy) => scoped(() => withRespectTo('grad', f, [toTensor(x, 'x')], dy).grads[0]);
}

/**
 * As `grad`, for a function of several tensors. `f` must read them all; one that has no
 * effect on the result gets zeros.
 * @example
 * const [da, db] = grads((a, b) => mul(a, b))([tensor([2]), tensor([3])]);
 * concat([da, db]).print(); // [3, 2]
 */
export function grads(f: (...args: Tensor[]) => Tensor): (args: TensorInput[], dy?: TensorInput) => Tensor[] {
  checkFunction('grads', f);
  return (args, dy) => scoped(() => withRespectTo('grads', f, toTensors(args, 'args'), dy).grads);
}

/**
 * As `grad`, with the value of the function as well.
 * @example
 * const { value, grad } = valueAndGrad((x) => mul(x, x))(tensor([3]));
 * concat([value, grad]).print(); // [9, 6]
 */
export function valueAndGrad<I extends Tensor, O extends Tensor>(
  f: (x: I) => O,
): (x: I, dy?: O) => { value: O; grad: I } {
  checkFunction('valueAndGrad', f);
  return (x, dy) =>
    scoped(() => {
      const { value, grads } = withRespectTo('valueAndGrad', (arg) => f(arg as I), [toTensor(x, 'x')], dy);
      return { value: value as O, grad: grads[0] as I };
    });
}

/**
 * As `grads`, with the value of the function as well.
 * @example const { value, grads } = valueAndGrads((a, b) => mul(a, b))([tensor([2]), tensor([3])]);
 */
export function valueAndGrads<O extends Tensor>(
  f: (...args: Tensor[]) => O,
): (args: Tensor[], dy?: O) => { value: O; grads: Tensor[] } {
  checkFunction('valueAndGrads', f);
  return (args, dy) =>
    scoped(
      () => withRespectTo('valueAndGrads', f, toTensors(args, 'args'), dy) as { value: O; grads: Tensor[] },
    );
}

/**
 * The gradients of a scalar function by the trainable variables that it uses, under their names.
 * @param varList the variables to follow, instead of all. One that is not trainable gets `null`.
 * @example
 * const w = variable(tensor([1, 2]), true, 'w');
 * variableGrads(() => sum(mul(w, w))).grads.w.print(); // [2, 4]
 */
export function variableGrads(
  f: () => Scalar,
  varList?: Variable[] | null,
): { value: Scalar; grads: NamedTensorMap } {
  checkFunction('variableGrads', f);
  if (varList != null && !(Array.isArray(varList) && varList.every((item) => item instanceof Variable))) {
    throw new Error('variableGrads: varList must be an array of variables');
  }
  const trainable = (varList ?? [...variables.values()]).filter((variable) => variable.trainable);
  if (trainable.length === 0) throw new Error('variableGrads: none of the variables is trainable');

  const scalarOnly = (): Tensor => {
    const value: unknown = f();
    if (value instanceof Tensor && value.rank > 0) {
      throw new Error(`variableGrads: f must return a scalar, but returned shape [${value.shape}]`);
    }
    return value as Tensor;
  };
  return scoped(() => {
    const { value, grads } = differentiate('variableGrads', scalarOnly, trainable);
    const followed = trainable.map(({ name }, i) => [name, grads[i]]).filter(([, grad]) => grad);
    const frozen = (varList ?? []).filter((variable) => !variable.trainable).map(({ name }) => [name, null]);
    return { value: value as Scalar, grads: Object.fromEntries([...followed, ...frozen]) };
  });
}
