const MAX_TEXT_BYTES = 2 ** 28;

/** Each becomes an object of a few hundred bytes, and running out of heap would end the process. */
const MAX_BRACKETS = 2 ** 23;

/** Windows tools save text as UTF-16, with a byte order mark. */
function decoderFor([first, second]: Uint8Array): TextDecoder {
  if (first === 0xff && second === 0xfe) return new TextDecoder('utf-16le');
  return new TextDecoder(first === 0xfe && second === 0xff ? 'utf-16be' : 'utf-8');
}

export function textAtStart(bytes: Uint8Array, byteCount = bytes.length): string {
  return decoderFor(bytes).decode(bytes.subarray(0, byteCount));
}

/** The whole of a file in JSON or in protobuf's text format. */
export function decodeText(bytes: Uint8Array): string {
  if (bytes.length > MAX_TEXT_BYTES) {
    throw new Error(`it has ${bytes.length} bytes, and a text file may have at most 256 MiB`);
  }
  const text = textAtStart(bytes);
  if (text.trim() === '') throw new Error('the file is empty');
  let brackets = 0;
  for (const bracket of text.length > MAX_BRACKETS ? '{[<' : '') {
    for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1)) {
      if (++brackets > MAX_BRACKETS) throw new Error(`it has more than ${MAX_BRACKETS} objects and lists`);
    }
  }
  return text;
}
