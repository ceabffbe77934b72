// Between bytes and JavaScript's strings, without losing any.

/** Bytes that are not UTF-8 pass through a JavaScript string as lone surrogates, from this one up. */
const RAW = 0xdc00;

export function decode(bytes: Uint8Array): string {
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const text = decoder.decode(bytes);
  if (!text.includes('\ufffd')) return text;
  let escaped = '';
  for (let i = 0; i < bytes.length;) {
    const length = Math.max(1, Math.clz32(~bytes[i] << 24));
    const character = decoder.decode(bytes.subarray(i, i + length));
    const isValid =
      !character.includes('\ufffd') || (bytes[i] === 0xef && bytes[i + 1] === 0xbf && bytes[i + 2] === 0xbd);
    escaped += isValid ? character : String.fromCharCode(RAW + bytes[i]);
    i += isValid ? length : 1;
  }
  return escaped;
}

export function encode(text: string): Uint8Array {
  const parts = text.split(/([\udc80-\udcff])/u);
  const encoder = new TextEncoder();
  if (parts.length === 1) return encoder.encode(text);
  return Uint8Array.from(
    parts.flatMap((part, i) => (i % 2 ? part.charCodeAt(0) - RAW : [...encoder.encode(part)])),
  );
}
