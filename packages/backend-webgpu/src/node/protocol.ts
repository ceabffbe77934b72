import type { MessagePort } from 'node:worker_threads';
import type { DeviceInfo, RING } from '../device/commands';

/** The words that the two threads share. */
export const SIGNAL = {
  /** Counts the messages to the worker, and those from it. */
  sent: 0,
  replied: 1,
  /** Goes up for as long as the worker lives and has work. */
  pulse: 2,
  hasEnded: 3,
};

export interface WorkerSetup {
  readonly port: MessagePort;
  readonly signals: Int32Array;
  readonly signal: typeof SIGNAL;
  readonly ring: typeof RING;
  readonly powerPreference: GPUPowerPreference;
  readonly dawnOptions: string[];
}

/** A command that needs no answer, by its name and arguments. A message to the worker is a list of `Call`s. */
export type Order = [
  'compile' | 'forget' | 'create' | 'destroy' | 'write' | 'run' | 'keep' | 'replay' | 'discard',
  ...unknown[],
];

export type Question =
  ['read', buffer: number, size: number] | ['finish'] | ['tryCreate', buffer: number, bytes: number];

export type Call = Order | ['ask', ticket: number, Question] | ['close'];

export type Answer = Int32Array | boolean | DeviceInfo | undefined;

/** Ticket 0 is answered with the device's description, once it has started. */
export type Reply = { ticket: number; answer: Answer } | { failure: string };
