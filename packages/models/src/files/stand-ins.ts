const STAND_INS: readonly (readonly [RegExp, string])[] = [
  [/^version https:\/\/git-lfs/, 'it is a Git LFS pointer, not the file itself. Run git lfs pull.'],
  [
    /^\s*<(!doctype html|html|head|body)\b/i,
    'it is an HTML page, not the file itself. Check where it came from.',
  ],
];

/** Throws if the bytes are what a failed download or checkout leaves in a file's place. */
export function refuseStandIn(bytes: Uint8Array): void {
  const start = new TextDecoder().decode(bytes.subarray(0, 256));
  for (const [pattern, message] of STAND_INS) if (pattern.test(start)) throw new Error(message);
}
