// A PaddlePaddle inference model: a program, and beside it one file of parameters or a file for each.
import type { Format } from '../format';
import { leadingFields } from '../protobuf/leading-fields';

/** The first block starts with its own number and its parent's. */
function isProgram(start: Uint8Array): boolean {
  const [block] = leadingFields(start, 1);
  const [own, parent] = leadingFields(block?.bytes, 2);
  return block?.number === 1 && own?.number === 1 && !own.bytes && parent?.number === 2 && !parent.bytes;
}

export const paddleModel: Format = {
  name: 'PaddlePaddle inference model',
  mainNames: ['inference.pdmodel', 'model.pdmodel', '__model__'],
  extensions: ['.pdmodel'],
  recognizes: isProgram,
  read: async (main, files) => (await import('./read')).readProgram(main, files),
};
