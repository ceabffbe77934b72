// While a run is rehearsed, every buffer has an address beyond the heap, so far from the others that an offset
// can be added. So a schedule computes addresses as ever, and they can be told from its other arguments.
import type { DataId } from '@isotensor/core';
import type { Script } from '@isotensor/core/internal';
import type { Routine } from '../routine';

export const ADDRESS_SPACING = 2 ** 34;

/** A call of a routine. */
export interface Call {
  readonly routine: Routine;
  /** The bits of the arguments. Those that are addresses hold only their offsets. */
  readonly words: Int32Array;
  /** Which arguments the step's buffers belong to. */
  readonly positions: readonly number[];
  readonly items: number;
  readonly cycles: number;
}

/** Work in TypeScript, on the addresses of the step's buffers. */
export type Task = (addresses: readonly number[]) => void;

export class CpuRecorder {
  private readonly buffers: DataId[] = [];
  private readonly addresses = new Map<DataId, number>();
  /** The buffers among the arguments that have been set, by their positions. */
  private readonly passed = new Map<number, DataId>();

  constructor(readonly script: Script<Call | Task>) {}

  addressOf(buffer: DataId): number {
    let address = this.addresses.get(buffer);
    if (!address) this.addresses.set(buffer, (address = this.buffers.push(buffer) * ADDRESS_SPACING));
    return address;
  }

  pass(position: number, address: number): void {
    this.passed.set(position, this.buffers[Math.round(address / ADDRESS_SPACING) - 1]);
  }

  call(routine: Routine, words: Int32Array, items: number, cycles: number): void {
    const { passed } = this;
    this.script.add({ routine, words, positions: [...passed.keys()], items, cycles }, [...passed.values()]);
    passed.clear();
  }
}

export const now: { recorder: CpuRecorder | undefined } = { recorder: undefined };
