import type { Picture } from '@isotensor/cli/internal';

/** Four times what the model sees, and more than the page shows. A camera's full size would only cost memory. */
const MAX_SIDE = 2048;

async function decode(file: Blob, name: string): Promise<ImageBitmap> {
  if (file.size === 0) throw new Error(`“${name}” is empty. Choose a photo.`);
  try {
    return await createImageBitmap(file);
  } catch (cause) {
    const what = file.type.startsWith('image/')
      ? 'is damaged, too large, or of a kind that this browser cannot read'
      : 'is not a photo';
    throw new Error(`“${name}” ${what}. Choose a JPEG, PNG or WebP file.`, { cause });
  }
}

/** The photo, upright and on white, as a canvas to show and as pixels for the detector. */
export async function readPhoto(
  file: Blob,
  name: string,
): Promise<{ canvas: HTMLCanvasElement; picture: Picture }> {
  const bitmap = await decode(file, name);
  const scale = Math.min(1, MAX_SIDE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.max(1, Math.round(side * scale)));
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const context = canvas.getContext('2d', { willReadFrequently: true }) as CanvasRenderingContext2D;
  Object.assign(context, { fillStyle: 'white', imageSmoothingQuality: 'high' });
  context.fillRect(0, 0, width, height);
  context.drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  const data = new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
  return { canvas, picture: { width, height, data } };
}
