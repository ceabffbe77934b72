import type { NamedAttrs } from '@isotensor/core';
import { applyOp, withBackend } from '@isotensor/core/internal';
import type { DeviceContext } from '../device-context';
import type { Shortcut } from '../host-arithmetic';
import { Operator } from '../operator';
import type { Scope } from '../scope';

/** Runs an op through the engine, as an eager call does. */
export class KernelOperator extends Operator {
  override readonly isPure = true;
  private kernelAttrs: NamedAttrs = {};

  override init(): void {
    const { input_format, output_format, ...kernelAttrs } = this.attrs;
    this.kernelAttrs = kernelAttrs;
  }

  run(scope: Scope, device: DeviceContext): void {
    withBackend(device.backendName, () => this.runOnActiveBackend(scope));
  }

  /** @param shortcut gives the results without the kernel, if it can. */
  runOnActiveBackend(scope: Scope, shortcut?: Shortcut): void {
    const { definition, kernelAttrs } = this;
    const inputs = this.readInputs(scope);
    const results =
      shortcut?.(definition, inputs, kernelAttrs) ??
      applyOp(definition, inputs, kernelAttrs, undefined, this);
    if (!Array.isArray(results)) {
      if (this.outputNames.length === 1) this.storeOutput(scope, 0, results);
      else this.storeOutputs(scope, [results]);
    } else if (results.length > 0 || this.definition.config.infer) {
      this.storeOutputs(scope, results);
    } else {
      // An op without `infer` may have had nothing to work on.
      for (const name of this.outputNames) (scope.getVariable(name) ?? scope.createVariable(name)).clear();
    }
  }
}
