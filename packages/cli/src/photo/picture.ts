/** Rows of opaque RGBA pixels, from the top left. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8Array;
}
