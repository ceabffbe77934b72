import type { Stroke } from './font';
import type { Picture } from '@isotensor/cli/internal';
import type { Box } from './box';

export type Colour = [red: number, green: number, blue: number];

/** How far a point lies outside a shape, in pixels. It is negative inside. */
type Distance = (x: number, y: number) => number;

/** Fills a shape within its bounds. A pixel on the edge is covered in part, which makes edges smooth. */
function fill(picture: Picture, bounds: Box, colour: Colour, distance: Distance): void {
  const { width, height, data } = picture;
  for (let y = Math.max(0, Math.floor(bounds.top)); y < Math.min(height, bounds.bottom); y++) {
    for (let x = Math.max(0, Math.floor(bounds.left)); x < Math.min(width, bounds.right); x++) {
      const cover = Math.min(1, 0.5 - distance(x + 0.5, y + 0.5));
      if (cover <= 0) continue;
      for (let channel = 0, i = 4 * (y * width + x); channel < 3; channel++, i++) {
        data[i] = Math.round(data[i] + (colour[channel] - data[i]) * cover);
      }
    }
  }
}

function roundedBox({ left, top, right, bottom }: Box, radius: number): Distance {
  return (x, y) => {
    const dx = Math.max(left - x, x - right) + radius;
    const dy = Math.max(top - y, y - bottom) + radius;
    return (dx > 0 && dy > 0 ? Math.hypot(dx, dy) : Math.max(dx, dy)) - radius;
  };
}

export function fillBox(picture: Picture, box: Box, radius: number, colour: Colour): void {
  fill(picture, box, colour, roundedBox(box, radius));
}

/** The line lies inside the box, so that it shows at the picture's edge too. */
export function outlineBox(picture: Picture, box: Box, radius: number, line: number, colour: Colour): void {
  const distance = roundedBox(box, radius);
  fill(picture, box, colour, (x, y) => Math.abs(distance(x, y) + line / 2) - line / 2);
}

/** Draws strokes with a round pen, within `bounds`. */
export function drawStrokes(
  picture: Picture,
  bounds: Box,
  strokes: Stroke[],
  pen: number,
  colour: Colour,
): void {
  fill(picture, bounds, colour, (x, y) => {
    let nearestSquared = Infinity;
    for (const stroke of strokes) {
      for (let i = 2; i < stroke.length; i += 2) {
        const dx = stroke[i] - stroke[i - 2];
        const dy = stroke[i + 1] - stroke[i - 1];
        const px = x - stroke[i - 2];
        const py = y - stroke[i - 1];
        const along = Math.min(1, Math.max(0, (px * dx + py * dy) / (dx * dx + dy * dy || 1)));
        nearestSquared = Math.min(nearestSquared, (px - along * dx) ** 2 + (py - along * dy) ** 2);
      }
    }
    return Math.sqrt(nearestSquared) - pen / 2;
  });
}
