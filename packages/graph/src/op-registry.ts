import type { OpDefinition } from '@isotensor/core';
import { type Attrs, getOpDefinition, type Slots } from '@isotensor/core/backend';
import { Operator } from './operator';
import { KernelOperator } from './operators/kernel-operator';
import type { OpDesc } from './program';

type OperatorClass = new (desc: OpDesc, definition: OpDefinition) => Operator;

const classes = new Map<string, OperatorClass>();

/** Makes operators out of their descriptions. Every op of `defineOp` is known to it. */
export const OpRegistry = {
  /** Has a class run an op, in place of a kernel. */
  register<I extends Slots, O extends Slots, A extends Attrs>(
    definition: OpDefinition<I, O, A>,
    operatorClass: OperatorClass,
  ): void {
    const name = definition?.name;
    if (!getOpDefinition(name) || !(operatorClass?.prototype instanceof Operator)) {
      throw new Error(
        'OpRegistry.register: expected the result of defineOp, and a class that extends Operator',
      );
    }
    if (classes.has(name)) throw new Error(`OpRegistry.register: '${name}' has a class already`);
    classes.set(name, operatorClass);
  },

  /**
   * Checks a description and fills in its defaults. Nothing runs.
   * @example OpRegistry.createOp({ type: 'Add', inputs: ['a', 'b'], outputs: ['sum'] }).debugString();
   */
  createOp(desc: OpDesc): Operator {
    const definition = getOpDefinition(desc?.type);
    if (!definition) throw new Error(`createOp: no op is defined as '${desc?.type}'`);
    const operator = new (classes.get(desc.type) ?? KernelOperator)(desc, definition);
    operator.init();
    return operator;
  },
};
