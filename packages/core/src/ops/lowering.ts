// Rules that take complex numbers and strings out of an op, so that no backend has to know of them.
//
// Ops import each other in circles, through their gradients. What runs while a module loads, as these
// factories do, must therefore import no op. They reach ops by name.
import type { OpDefinition } from '../definition/define-op';
import { getOpDefinition } from '../definition/op-registry';
import type { Filled, Slots } from '../definition/types';
import { runKernel } from '../engine/dispatch';
import { fail } from '../engine/errors';
import type { NamedAttrs, NamedTensors } from '../engine/kernel-registry';
import { fromValues, stringBytes } from '../tensor/make';
import { sizeFromShape } from '../tensor/shape';
import type { Tensor, TensorSpec } from '../tensor/tensor';
import { checkAmount, MAX_STRINGS } from './limits';

/** Fits any op, whatever its slots. */
type Rule = (inputs: NamedTensors, attrs: NamedAttrs, opName: string) => never;

/** Runs an op that has one output. */
export function run(name: string, inputs: NamedTensors, attrs?: NamedAttrs): Tensor {
  return runKernel(name, inputs, attrs) as Tensor;
}

/** Checks a call of such an op, and gives the shape and dtype of its result. */
export function inferOp(
  name: string,
  inputs: Record<string, TensorSpec | TensorSpec[]>,
  attrs: NamedAttrs = {},
): TensorSpec {
  const definition = getOpDefinition(name) as OpDefinition;
  return definition.infer(inputs, definition.resolveAttrs(attrs)) as TensorSpec;
}

function mapSlots(inputs: NamedTensors, slots: string[], map: (tensor: Tensor) => Tensor): NamedTensors {
  const mapped = { ...inputs };
  for (const name of slots) {
    const input = inputs[name];
    mapped[name] = Array.isArray(input) ? input.map(map) : input && map(input);
  }
  return mapped;
}

function mapOutputs(outputs: Tensor | Tensor[], map: (tensor: Tensor, i: number) => Tensor): never {
  return (Array.isArray(outputs) ? outputs.map(map) : map(outputs, 0)) as never;
}

/** The `complex` rule of an op that is linear in the given inputs: it runs once for each plane. */
export function perPlane(...slots: string[]): Rule {
  return (inputs, attrs, opName) => {
    const [real, imag] = ['Real', 'Imag'].map((part) =>
      runKernel(
        opName,
        mapSlots(inputs, slots, (input) => run(part, { input })),
        attrs,
      ),
    );
    return mapOutputs(real, (plane, i) => run('Complex', { real: plane, imag: [imag].flat()[i] }));
  };
}

/**
 * The `string` rule of an op that only moves the elements of the given inputs: it moves their numbers.
 * Where the op fills in zeros, the result has empty strings.
 */
export function byNumber(...slots: string[]): Rule {
  return (inputs, attrs, opName) => {
    for (const output of [getOpDefinition(opName)?.infer(inputs as Filled<Slots>, attrs) ?? []].flat()) {
      checkAmount(sizeFromShape(output.shape), MAX_STRINGS, 'strings');
    }
    const table: Uint8Array[] = [new Uint8Array()];
    const numbered = mapSlots(inputs, slots, (input) => {
      if (input.dtype !== 'string') fail(`strings cannot be mixed with ${input.dtype}`);
      const numbers = Int32Array.from(stringBytes(input), (text) => table.push(text) - 1);
      return fromValues(numbers, input.shape, 'int32');
    });
    return mapOutputs(runKernel(opName, numbered, attrs), (moved) => {
      const texts = Array.from(moved.dataSync(), (number) => table[number]);
      return fromValues(texts, moved.shape, 'string');
    });
  };
}

/** Both rules, to be spread into the definition of an op that only moves data. */
export function movesData(...slots: string[]): { complex: Rule; string: Rule } {
  return { complex: perPlane(...slots), string: byNumber(...slots) };
}
