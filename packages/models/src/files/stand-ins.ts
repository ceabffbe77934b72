import { MissingFile } from './folder';
import { textAtStart } from './text';

/** Servers send a page for a file that they do not have, so that counts as missing. */
const STAND_INS: readonly (readonly [RegExp, new (message: string) => Error, string])[] = [
  [/^version https:\/\/git-lfs/, Error, 'it is a Git LFS pointer, not the file itself. Run git lfs pull.'],
  [
    /^\s*<(!doctype html|!--\s|(html|head|body|title|meta|script|div|h1)[\s>])/i,
    MissingFile,
    'it is an HTML page, not the file itself. Check where it came from.',
  ],
  [
    /^\s*<(\?xml\s|Error>)/,
    MissingFile,
    "it is an XML page, such as a server's error, not the file itself. Check where it came from.",
  ],
];

/** Throws if the bytes are what a failed download or checkout leaves in a file's place. */
export function refuseStandIn(bytes: Uint8Array): void {
  const start = textAtStart(bytes, 1024);
  for (const [pattern, Failure, message] of STAND_INS) if (pattern.test(start)) throw new Failure(message);
}
