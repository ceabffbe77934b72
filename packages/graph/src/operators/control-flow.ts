// Branches and loops. A branch that is not taken has empty variables, and executors skip what reads them.
import { attr, defineOp, scalar, type Tensor } from '@isotensor/core';
import type { DeviceContext } from '../device-context';
import { OpRegistry } from '../op-registry';
import { Operator } from '../operator';
import { Plan } from '../plan';
import type { Program } from '../program';
import { findWriters } from '../prune';
import { cloneValue, type Scope, type Value } from '../scope';

function valuesOf(scope: Scope, names: readonly string[]): Value[] {
  return names.map((name) => {
    const value = scope.getVariable<Value>(name)?.value;
    if (value === undefined) throw new Error(`the variable '${name}' has no value`);
    return value;
  });
}

function isTrue(condition: Value): boolean {
  const tensor = condition as Tensor;
  if (tensor.size !== 1) throw new Error(`a condition must be one value, but has shape [${tensor.shape}]`);
  return Boolean(tensor.dataSync()[0]);
}

OpRegistry.register(
  defineOp({
    name: 'Forward',
    doc: 'The same value, be it a tensor or a resource.',
    inputs: { x: {} },
    outputs: { y: {} },
  }),
  class extends Operator {
    run(scope: Scope): void {
      this.storeOutputs(scope, valuesOf(scope, this.inputNames).map(cloneValue));
    }
  },
);

OpRegistry.register(
  defineOp({
    name: 'Switch',
    doc: 'Passes a value to one of two outputs, and leaves the other empty.',
    inputs: { data: {}, pred: { doc: 'One truth value.' } },
    outputs: { ifFalse: {}, ifTrue: {} },
  }),
  class extends Operator {
    run(scope: Scope): void {
      const [data, pred] = valuesOf(scope, this.inputNames);
      const taken = Number(isTrue(pred));
      this.storeOutput(scope, taken, cloneValue(data));
      scope.getVariable(this.outputNames[1 - taken])?.clear();
    }
  },
);

OpRegistry.register(
  defineOp({
    name: 'Merge',
    doc: 'The first input that is not empty, and its position.',
    inputs: { xs: { list: true } },
    outputs: { y: {}, index: {} },
  }),
  class extends Operator {
    override readonly joinsBranches = true;

    run(scope: Scope): void {
      const values = this.inputNames.map((name) => scope.getVariable<Value>(name)?.value);
      const value = values.find((candidate) => candidate !== undefined);
      if (value === undefined) throw new Error('Merge: no input has a value');
      this.storeOutput(scope, 0, cloneValue(value));
      this.storeOutput(scope, 1, scalar(values.indexOf(value), 'int32'));
    }
  },
);

function isProgram(value: unknown): boolean {
  const { inputs, ops, outputs } = value as Program;
  return [inputs, ops, outputs].every(Array.isArray);
}

OpRegistry.register(
  defineOp({
    name: 'While',
    doc: 'Runs the body for as long as the condition holds. Both take the state, then the captured values.',
    inputs: {
      state: { doc: 'What the body replaces each time.', list: true },
      captured: { doc: 'What stays the same.', list: true },
    },
    outputs: { final: { doc: 'The last state.', list: true } },
    attrs: {
      condition: attr.custom<Program>('a program', isProgram, 'Gives one truth value.'),
      body: attr.custom<Program>('a program', isProgram, 'Gives the next state.'),
    },
  }),
  class extends Operator {
    private readonly stateSize = this.inputs('state').length;
    private readonly body = this.plan('body', this.stateSize);
    private readonly condition = this.plan('condition', 1);

    run(scope: Scope, device: DeviceContext): void {
      const inputs = valuesOf(scope, this.inputNames);
      const captured = inputs.slice(this.stateSize);
      let state = inputs.slice(0, this.stateSize).map(cloneValue);
      try {
        while (this.holds([...state, ...captured], device)) {
          const next = this.body.run([...state, ...captured], device);
          for (const value of state) value.dispose();
          state = next;
        }
      } catch (error) {
        for (const value of state) value.dispose();
        throw error;
      }
      this.storeOutputs(scope, state);
    }

    private holds(inputs: Value[], device: DeviceContext): boolean {
      const [condition] = this.condition.run(inputs, device);
      try {
        return isTrue(condition);
      } finally {
        condition.dispose();
      }
    }

    private plan(name: string, outputCount: number): Plan {
      const { inputs, ops, outputs } = this.attrs[name] as Program;
      if (inputs.length !== this.inputNames.length || outputs.length !== outputCount) {
        throw new Error(
          `While: the ${name} must have ${this.inputNames.length} inputs and ${outputCount} outputs, ` +
            `but has ${inputs.length} and ${outputs.length}`,
        );
      }
      return new Plan(findWriters(ops), undefined, inputs, outputs);
    }
  },
);
