// TensorFlow has no attribute for the groups of a convolution: the input has that many times the channels that
// the filter is for. So they are only known when it runs.
import {
  concat,
  defineOp,
  type NamedAttrs,
  type NamedTensors,
  type OpDefinition,
  reshape,
  split,
  type Tensor,
  tidy,
} from '@isotensor/core';
import { getOpDefinition } from '@isotensor/core/backend';
import { applyOp, withBackend } from '@isotensor/core/internal';
import { type DeviceContext, Operator, OpRegistry, type Scope } from '@isotensor/graph';

/** The convolutions that may have groups, and what each is when a group is one channel. */
const DEPTHWISE: Record<string, string | undefined> = {
  Conv2D: 'DepthwiseConv2dNative',
  FusedConv2D: 'FusedDepthwiseConv2D',
  Conv2DBackpropInput: 'DepthwiseConv2dNativeBackpropInput',
  Conv3D: undefined,
  Conv3DBackpropInputV2: undefined,
};

const definitionOf = (type: string): OpDefinition => getOpDefinition(type) as OpDefinition;
const call = (type: string, inputs: NamedTensors, attrs: NamedAttrs): Tensor =>
  applyOp(definitionOf(type), inputs, attrs) as Tensor;

function convolve(type: string, inputs: NamedTensors, attrs: NamedAttrs): Tensor {
  const { x, dy, filter, ...epilogue } = inputs as Record<string, Tensor | undefined>;
  const inputShape = (x?.shape ?? attrs.inputShape ?? []) as number[];
  const axis = attrs.dataFormat === 'NCHW' ? 1 : inputShape.length - 1;
  const [perGroup, outChannels] = filter?.shape?.slice(-2) ?? [];
  const groups = inputShape[axis] / perGroup;
  // The plain op tells what is wrong with channels that make no groups.
  const hasGroups = groups > 1 && Number.isInteger(groups) && outChannels % groups === 0;
  if (!hasGroups || filter?.rank !== inputShape.length) return call(type, inputs, attrs);

  if (perGroup === 1 && DEPTHWISE[type]) {
    const shape = [...filter.shape.slice(0, -2), groups, outChannels / groups];
    return call(DEPTHWISE[type], { ...inputs, filter: reshape(filter, shape) }, attrs);
  }
  const parts: Record<string, Tensor[]> = {
    [x ? 'x' : 'dy']: split((x ?? dy) as Tensor, groups, axis),
    filter: split(filter, groups, -1),
  };
  for (const [name, operand] of Object.entries(epilogue)) {
    if (!operand) continue;
    const along = operand.rank === 1 ? 0 : operand.rank - inputShape.length + axis;
    parts[name] = operand.shape[along] > 1 ? split(operand, groups, along) : Array(groups).fill(operand);
  }
  const own = x ? attrs : { ...attrs, inputShape: inputShape.with(axis, perGroup) };
  const group = (i: number): NamedTensors =>
    Object.fromEntries(Object.entries(parts).map(([name, list]) => [name, list[i]]));
  return concat(
    Array.from({ length: groups }, (_, i) => call(type, group(i), own)),
    axis,
  );
}

const plainTypes = new Map(Object.keys(DEPTHWISE).map((type) => [`Grouped${type}`, type]));

/** The op that is like `type`, but takes groups as well, if there can be any. */
export const grouped = (type: string): string => (type in DEPTHWISE ? `Grouped${type}` : type);

/** `undefined` for any other op. */
export function runGrouped(type: string, inputs: NamedTensors, attrs: NamedAttrs): Tensor | undefined {
  const plain = plainTypes.get(type);
  return plain === undefined ? undefined : convolve(plain, inputs, attrs);
}

for (const [name, type] of plainTypes) {
  const { inputs, outputs, attrs } = definitionOf(type).config;
  OpRegistry.register(
    defineOp({ name, doc: `${type}, in as many groups as the channels make.`, inputs, outputs, attrs }),
    class extends Operator {
      override readonly isPure = true;
      private kernelAttrs: NamedAttrs = {};

      override init(): void {
        const { input_format, ...kernelAttrs } = this.attrs;
        this.kernelAttrs = kernelAttrs;
      }

      run(scope: Scope, device: DeviceContext): void {
        const compute = (): Tensor => tidy(() => convolve(type, this.readInputs(scope), this.kernelAttrs));
        this.storeOutput(scope, 0, withBackend(device.backendName, compute));
      }
    },
  );
}
