import { codecs } from './codecs';
import type { Picture } from './picture';

/** The decoder checks the size against the file's length. */
export function readBmp(bytes: Buffer): Picture {
  const { width, height, bitPP, palette, data: rgba } = codecs.bmp().decode(bytes, { toRGBA: true });
  if (bitPP === 32) return { width, height, channels: 4, rgba };
  for (let alpha = 3; alpha < rgba.length; alpha += 4) rgba[alpha] = 255;
  const isGrey = bitPP === 8 && palette.every(({ red, green, blue }) => red === green && green === blue);
  return { width, height, channels: isGrey ? 1 : 3, rgba };
}
