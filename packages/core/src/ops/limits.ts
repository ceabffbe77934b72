// A backend refuses a buffer that it cannot hold. JavaScript does not: a heap that runs out ends the process.
// So whatever the host builds, in an amount that a few bytes of arguments decide, is counted first.
import { fail } from '../engine/errors';

/** The most elements in a typed array that an op fills on the host. */
export const MAX_HOST_NUMBERS = 2 ** 28;

/** Each string is an object of about a hundred bytes. */
export const MAX_STRINGS = 2 ** 24;

/** The most pieces that one op cuts a tensor into. */
export const MAX_TENSORS = 2 ** 20;

/** With the output, as many buffers as every device can bind to one kernel. An op with more works as a tree. */
export const MAX_OPERANDS = 7;

export function checkAmount(amount: number, most: number, unit: string): void {
  if (!(amount <= most)) fail(`the result would have ${amount} ${unit}, and at most ${most} are allowed`);
}
