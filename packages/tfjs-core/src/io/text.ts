/** How many arguments a call can safely take. */
const CHARACTERS_AT_ONCE = 8192;

/** The length in UTF-8. */
export function stringByteLength(text: string): number {
  return new Blob([text]).size;
}

export function arrayBufferToBase64String(buffer: ArrayBuffer): string {
  const bytes = new Uint8Array(buffer);
  let binary = '';
  for (let i = 0; i < bytes.length; i += CHARACTERS_AT_ONCE) {
    binary += String.fromCharCode(...bytes.subarray(i, i + CHARACTERS_AT_ONCE));
  }
  return btoa(binary);
}

export function base64StringToArrayBuffer(text: string): ArrayBuffer {
  const binary = atob(text);
  return new Uint8Array(binary.length).map((_, i) => binary.charCodeAt(i)).buffer;
}

/** The last name in a path. */
export function basename(path: string): string {
  return path.trim().split('/').findLast(Boolean) ?? '';
}
