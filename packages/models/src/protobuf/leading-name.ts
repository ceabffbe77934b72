import { textAtStart } from '../files/text';

/** The name of the first field of a message in the text format, if the bytes start as one. */
export function leadingName(start: Uint8Array): string | undefined {
  const text = textAtStart(start).replace(/#[^\r\n]*/g, '');
  return /^(\w+)\s*[:{<]/.exec(text.trimStart())?.[1];
}
