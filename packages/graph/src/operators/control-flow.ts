// Branches without blocks. One that is not taken has empty variables, and executors skip what reads them.
import { defineOp, scalar } from '@isotensor/core';
import { OpRegistry } from '../op-registry';
import { Operator } from '../operator';
import { cloneValue, type Scope, type Value, valuesOf } from '../scope';
import { readScalar } from './read-scalar';

abstract class Passing extends Operator {
  override readonly isPure = true;
  override readonly passesResources = true;
}

OpRegistry.register(
  defineOp({
    name: 'Forward',
    doc: 'The same value, be it a tensor or a resource.',
    inputs: { x: {} },
    outputs: { y: {} },
  }),
  class extends Passing {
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
  class extends Passing {
    run(scope: Scope): void {
      const [data, pred] = valuesOf(scope, this.inputNames);
      const taken = Number(readScalar(pred, 'a condition') !== 0);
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
  class extends Passing {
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

// Without an export, esbuild takes the file for CommonJS and wraps all that it imports.
export {};
