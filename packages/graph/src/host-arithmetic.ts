// Models work out shapes, paddings and loop counters with tensor ops, and then need the results as numbers.
// Fetching each from a GPU would stall it. So a few whole numbers that the host holds are computed on the host,
// and so is what follows from them.
import {
  engine,
  type NamedAttrs,
  type NamedTensors,
  type OpDefinition,
  Tensor,
  type TensorSpec,
} from '@isotensor/core';
import {
  activeBackend,
  ARRAY_OF,
  type DeviceDataType,
  type Filled,
  fromValues,
  peek,
  sizeFromShape,
  type Slots,
} from '@isotensor/core/backend';
import { isStandIn } from '@isotensor/core/internal';
import { HOST_RULES, type HostRule, type HostTensor } from './host-rules';

/** The paddings of the highest rank. Anything larger is data. */
const MAX_SIZE = 16;

/** Gives an op's results without its kernel, or else `undefined`. */
export type Shortcut = (
  definition: OpDefinition,
  inputs: NamedTensors,
  attrs: NamedAttrs,
) => Tensor[] | undefined;

/** The buffers of the floats that were computed here, such as a size times a scale. */
const derivedFloats = new WeakSet<object>();

export const isSmall = ({ shape, dtype }: TensorSpec): boolean =>
  sizeFromShape(shape) <= MAX_SIZE && dtype !== 'string' && dtype !== 'complex64';
const isBookkeeping = ({ dtype, dataId }: Tensor): boolean =>
  dtype !== 'float32' || derivedFloats.has(dataId);

function heldOperands({ inputSlots }: OpDefinition, inputs: NamedTensors): HostTensor[] | undefined {
  const tensors: Tensor[] = [];
  for (const { name } of inputSlots) {
    const input = inputs[name];
    for (const x of Array.isArray(input) ? input : [input]) {
      if (!(x instanceof Tensor) || x.isDisposed || !isSmall(x) || isStandIn(x)) return undefined;
      tensors.push(x);
    }
  }
  if (tensors.length > 0 && !tensors.some(isBookkeeping)) return undefined;
  // A tape must see every op.
  if (!activeBackend().peek || engine().isTapeOn()) return undefined;
  const operands = tensors.map((x) => ({ shape: x.shape, dtype: x.dtype, values: peek(x) }));
  return operands.every(({ values }) => values) ? (operands as HostTensor[]) : undefined;
}

/** What is wrong with a call is left for the engine to tell. */
function inferred(definition: OpDefinition, inputs: NamedTensors, attrs: NamedAttrs): TensorSpec[] {
  try {
    definition.config.check?.(inputs as Filled<Slots>, attrs);
    return [definition.infer(inputs as Filled<Slots>, attrs) ?? []].flat();
  } catch {
    return [];
  }
}

function shortcut(rule: HostRule): Shortcut {
  return (definition, inputs, attrs) => {
    const operands = heldOperands(definition, inputs);
    const specs = operands ? inferred(definition, inputs, attrs) : [];
    if (!operands || specs.length === 0 || !specs.every(isSmall)) return undefined;
    if (operands.length === 0 && specs[0].dtype === 'float32') return undefined;
    const values = rule(operands, attrs, specs[0]);
    if (!values) return undefined;
    let end = 0;
    return specs.map(({ shape, dtype }) => {
      const own = values.slice(end, (end += sizeFromShape(shape)));
      const result = fromValues(new ARRAY_OF[dtype as DeviceDataType](own), shape, dtype as DeviceDataType);
      if (dtype === 'float32') derivedFloats.add(result.dataId);
      return result;
    });
  };
}

const shortcuts = new Map(Object.entries(HOST_RULES).map(([type, rule]) => [type, shortcut(rule)]));

export function shortcutFor(type: string): Shortcut | undefined {
  return shortcuts.get(type);
}
