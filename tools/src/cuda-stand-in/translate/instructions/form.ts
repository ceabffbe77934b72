import type { Meeting } from '../../machine/kernel';
import type { Code } from '../../wasm/code';
import type { Operands } from '../operands';

/** An instruction that the thread does not simply pass through. */
export type Transfer =
  | { readonly kind: 'branch'; readonly label: string }
  | { readonly kind: 'exit' }
  /** The thread waits for others between `before` and `after`. */
  | { readonly kind: 'meet'; readonly meeting: Meeting; readonly before: Code; readonly after: Code };

/** The mnemonics that a pattern matches, and their meaning. A group that is left out is an empty string. */
export type Form = readonly [
  pattern: RegExp,
  translate: (operands: Operands, ...groups: string[]) => Code | Transfer,
];
