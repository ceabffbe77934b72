// The two sides of a launch, which must agree on the order of its arguments: `Launch` lays them out at
// every call, and `Signature` picks them up when the kernel is traced.
import type { DataId, DataType, Tensor, TensorSpec } from '@isotensor/core';
import { adopt, type DeviceDataType, fail, type Shape, sizeFromShape } from '@isotensor/core/backend';
import { currentDevice } from '../device';
import {
  emit,
  type Float,
  type Int,
  int,
  type KernelSource,
  type ScalarType,
  traceBlock,
  type Value,
} from '../language';
import { checkInScope } from '../language/value';
import type { Variant, Variants } from './variants';
import type { View } from './view';

/** A tensor or a view, inside a kernel. */
export interface Input<T extends ScalarType = ScalarType> {
  readonly type: T;
  readonly shape: readonly Int[];
  /** The element at these coordinates, which must be in range. See `guarded`. */
  at(...coordinates: (Int | number)[]): Value<T>;
}

/** The output element that a kernel is computing. */
export interface Position {
  /** Its coordinates in the grid. The CPU runs neighbours along the last axis as one vector. */
  readonly at: readonly Int[];
  readonly shape: readonly Int[];
  readonly dtype: DeviceDataType;
}

const DTYPE_CODE: Partial<Record<DataType, number>> = { float32: 0, int32: 1, bool: 2 };

function codeOf(dtype: DataType): number {
  return DTYPE_CODE[dtype] ?? fail(`a portable kernel takes and gives float32, int32 or bool, not ${dtype}`);
}

/** Code is specialised on a last stride of 0 or 1. Any other is an argument. */
function knownStride(stride: number | undefined): 0 | 1 | undefined {
  return stride === 0 || stride === 1 ? stride : undefined;
}

export class Launch {
  private readonly buffers: DataId[] = [];
  private readonly args: number[];
  private variant: Variant<KernelSource>;

  constructor(
    private readonly name: string,
    private readonly variants: Variants<KernelSource>,
    private readonly output: TensorSpec,
    private readonly grid: Shape,
  ) {
    this.args = grid.length > 0 ? grid.slice() : [1];
    this.variant = variants.root.with(3 * grid.length + codeOf(output.dtype));
  }

  number(value: number): void {
    this.args.push(value);
  }

  /** Something that the code depends on. */
  constant(value: unknown): void {
    this.variant = this.variant.with(value);
  }

  view({ dataId, dtype, shape, strides, offset }: View): void {
    const rank = shape.length;
    this.constant(9 * rank + 3 * codeOf(dtype) + (rank > 0 ? (knownStride(strides[rank - 1]) ?? 2) : 2));
    this.buffers.push(dataId);
    this.args.push(offset);
    for (let axis = 0; axis < rank; axis++) this.args.push(shape[axis], strides[axis]);
  }

  /** The code of this variant, if it has been traced. */
  get source(): KernelSource | undefined {
    return this.variant.code;
  }

  trace(body: (signature: Signature, position: Position) => Value): KernelSource {
    const signature = new Signature();
    const { name, grid } = this;
    const dtype = this.output.dtype as DeviceDataType;
    const rank = Math.max(grid.length, 1);
    let result: Value = int(0);
    const block = traceBlock(() => {
      const shape = Array.from({ length: rank }, () => signature.int()).slice(0, grid.length);
      const at = shape.map((_, axis) => emit('coordinate', 'int32', [], axis));
      const element = body(signature, { at, shape, dtype });
      checkInScope(element);
      result = element.to(dtype);
    });
    const source = {
      name,
      rank,
      buffers: signature.buffers,
      arguments: signature.arguments,
      body: block,
      result,
    };
    return this.variants.remember(this.variant, source);
  }

  run(source: KernelSource): Tensor {
    const { shape, dtype } = this.output;
    const dataId = currentDevice().run(
      source,
      sizeFromShape(shape),
      dtype as DeviceDataType,
      this.buffers,
      this.args,
    );
    return adopt({ dataId, shape, dtype });
  }
}

export class Signature {
  readonly buffers: ScalarType[] = [];
  readonly arguments: ('float32' | 'int32')[] = [];

  int(): Int {
    return emit('argument', 'int32', [], this.arguments.push('int32') - 1);
  }

  float(): Float {
    return emit('argument', 'float32', [], this.arguments.push('float32') - 1);
  }

  view(view: View): Input {
    const { dtype: type } = view;
    const buffer = this.buffers.push(type) - 1;
    const offset = this.int();
    const axes = view.shape.map(() => ({ size: this.int(), stride: this.int() }));
    const lastStride = knownStride(view.strides.at(-1));
    if (lastStride !== undefined) axes[axes.length - 1].stride = int(lastStride);
    return {
      type,
      shape: axes.map(({ size }) => size),
      at(...coordinates) {
        if (coordinates.length !== axes.length) {
          throw new TypeError(`Expected ${axes.length} coordinates, but found ${coordinates.length}.`);
        }
        const index = axes.reduce((sum, { stride }, axis) => sum.add(stride.mul(coordinates[axis])), offset);
        return emit('load', type, [index], buffer);
      },
    };
  }
}
