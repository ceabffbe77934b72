import { type DataId, KernelBackend, type TypedArray } from '@isotensor/core';
import { ARRAY_OF, type DeviceDataType, type Shape } from '@isotensor/core/backend';
import type { Recorder, Script } from '@isotensor/core/internal';
import type { Device, KernelSource, Schedules } from '@isotensor/kernels';
import { CpuBuffer } from './memory/buffer';
import { heap } from './memory/heap';
import { type Call, CpuRecorder, now, type Task } from './replay/recorder';
import { CpuRecording } from './replay/recording';
import { Routine } from './routine';
import { schedules } from './schedules';
import { settings } from './settings';
import { stopWorkers, surviving } from './threads/scheduler';
import { target } from './tier';
import type { Target } from './vector/target';
import { vectorize, weigh } from './vector/vectorize';

interface Compiled {
  readonly target: Target;
  readonly routine: Routine;
  readonly cyclesPerElement: number;
}

/** An entry goes when the kernel's own bounded cache lets go of its source. */
const compiled = new WeakMap<KernelSource, Compiled>();

function compile(source: KernelSource): Compiled {
  const { lanes } = target();
  const entry = {
    target: target(),
    routine: new Routine(vectorize(source, lanes)),
    // A core runs about three instructions a cycle, and memory takes its time whatever the kernel.
    cyclesPerElement: 0.5 + weigh(source.body) / (3 * lanes),
  };
  compiled.set(source, entry);
  return entry;
}

function runPortable(
  source: KernelSource,
  size: number,
  dtype: DeviceDataType,
  buffers: readonly DataId[],
  args: readonly number[],
): DataId {
  if (size === 0) return new CpuBuffer(0, dtype);
  const known = compiled.get(source);
  const { routine, cyclesPerElement } = known?.target === target() ? known : compile(source);
  const output = new CpuBuffer(size, dtype);
  try {
    let index = 0;
    for (const arg of args) routine.setArgument(index++, arg);
    for (const buffer of buffers) routine.setWord(index++, (buffer as CpuBuffer).address);
    routine.setWord(index, output.address);
    routine.run(size, cyclesPerElement);
  } catch (error) {
    output.release();
    throw error;
  }
  return output;
}

/** Tensors in WebAssembly memory, and kernels compiled for it as they are needed. */
export class CpuBackend extends KernelBackend implements Device {
  readonly run = surviving(runPortable);
  readonly schedules: Partial<Schedules> = Object.fromEntries(
    Object.entries(schedules).map(([name, schedule]) => [name, surviving<never, unknown>(schedule)]),
  );
  readonly takesResidual = ['matMul', 'conv2d'] as const;

  constructor() {
    super();
    settings.check();
    target();
    heap();
  }

  write(values: TypedArray, _shape: Shape, dtype: DeviceDataType): DataId {
    const buffer = new CpuBuffer(values.length, dtype, values);
    now.recorder?.script.addWritten(buffer, values, dtype);
    return buffer;
  }

  readSync(dataId: DataId): TypedArray {
    const buffer = dataId as CpuBuffer;
    const values = new ARRAY_OF[buffer.dtype](buffer.size);
    values.set(buffer.elements());
    return values;
  }

  peek(dataId: DataId): ArrayLike<number> {
    return (dataId as CpuBuffer).elements();
  }

  rehearse(script: Script): Recorder {
    now.recorder = new CpuRecorder(script as Script<Call | Task>);
    return {
      takesBlock: true,
      standIn: (size, dtype) => new CpuBuffer(size, dtype),
      stop: () => (now.recorder = undefined),
      prepare: (plan) => new CpuRecording(plan),
    };
  }

  disposeData(dataId: DataId): void {
    // A user's kernel may have returned an id that we have never seen.
    if (dataId instanceof CpuBuffer) dataId.release();
  }

  numDataIds(): number {
    return CpuBuffer.count;
  }

  memory(): Record<string, number> {
    return { heapBytes: heap().bytes };
  }

  dispose(): void {
    stopWorkers();
  }
}
