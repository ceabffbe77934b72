import { attr, defineOp, Tensor, tidy } from '@isotensor/core';
import { withBackend } from '@isotensor/core/internal';
import { type DeviceContext, type OpDesc, Operator, OpRegistry, type Scope } from '@isotensor/graph';
import { isObject } from './op-slots';

type PlainAttrs = Readonly<Record<string, unknown>>;

/** How to compute the nodes of one type. */
export interface UserOp {
  /**
   * How many outputs it has: one, unless given. Inside TensorFlow's functions, nodes refer to outputs by
   * name, so give the names unless the outputs are one list.
   */
  readonly outputs?: number | readonly string[];
  /** @internal Whether `run` may leave its last outputs empty. */
  readonly mayGiveFewer?: boolean;
  /**
   * Computes with any ops, and gives one tensor for each output. Whatever else it made is freed.
   * @param attrs the node's attributes under their names in the file, as numbers, strings, booleans and lists.
   */
  run(inputs: Tensor[], attrs: PlainAttrs): Tensor | Tensor[];
}

const userOps = new Map<string, UserOp>();

export const countOutputs = ({ outputs = 1 }: UserOp): number =>
  typeof outputs === 'number' ? outputs : outputs?.length;

/**
 * Teaches the models that are loaded from now on an op. It takes the place of a built-in one of that type.
 * @example registerOp('Swish', { run: ([x]) => mul(x, sigmoid(x)) });
 */
export function registerOp(type: string, op: UserOp): void {
  if (typeof type !== 'string' || typeof op?.run !== 'function') {
    throw new Error("registerOp: expected an op's type, and an object with a run function");
  }
  if (!Number.isInteger(countOutputs(op)) || countOutputs(op) < 1) {
    throw new Error(`registerOp: outputs must be a count from 1 or a list of names, but is ${op.outputs}`);
  }
  if (userOps.has(type)) throw new Error(`registerOp: '${type}' is registered already`);
  userOps.set(type, op);
}

/**
 * Undoes `registerOp`. Models that are loaded already keep the op.
 * @example unregisterOp('Swish');
 */
export function unregisterOp(type: string): void {
  if (!userOps.delete(type)) throw new Error(`unregisterOp: '${type}' is not registered`);
}

/** More than any op of TensorFlow has, but for those that give a list. */
const MOST_OUTPUTS = 64;

/** As `registerOp`, for a function that does not tell beforehand how many outputs it has. */
export function registerOpenOp(type: string, run: UserOp['run']): void {
  registerOp(type, { outputs: MOST_OUTPUTS, mayGiveFewer: true, run });
}

export function findUserOp(type: string): UserOp | undefined {
  return userOps.get(type);
}

/** What runs a user's op in a program. */
export function userOpDesc(
  op: UserOp,
  attrs: PlainAttrs,
  node: Pick<OpDesc, 'inputs' | 'outputs' | 'after' | 'name' | 'origin'>,
): OpDesc {
  return { ...node, type: 'UserOp', attrs: { op, attrs } };
}

OpRegistry.register(
  defineOp({
    name: 'UserOp',
    doc: 'A node that a function given to registerOp computes.',
    inputs: { xs: { list: true } },
    outputs: { ys: { list: true } },
    attrs: { op: attr.custom<UserOp>('an op', isObject), attrs: attr.custom('an object', isObject) },
  }),
  class extends Operator {
    run(scope: Scope, device: DeviceContext): void {
      const inputs = this.readInputs(scope).xs as Tensor[];
      const compute = (): Tensor[] => {
        // Clones both ways: it may dispose what it gets, and may return what it keeps.
        const own = inputs.map((input) => input.clone());
        const results = [(this.attrs.op as UserOp).run(own, this.attrs.attrs as PlainAttrs)].flat();
        if (results.every((result) => result instanceof Tensor)) return results.map((y) => y.clone());
        throw new Error('the run function of a registered op must return tensors, and cannot be async');
      };
      const results = withBackend(device.backendName, () => tidy(compute));
      if ((this.attrs.op as UserOp).mayGiveFewer && results.length < this.outputNames.length) {
        results.forEach((result, i) => scope.createVariable(this.outputNames[i]).store(result));
      } else this.storeOutputs(scope, results);
    }
  },
);
