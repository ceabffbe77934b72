// A font of pen strokes, which stays smooth at any size. It has small letters, digits and the percent sign.
// y runs down: tall letters start at 0, small ones at 3, the baseline is at 9, and tails end at 12.

/** The points that the pen passes: x, y, x, y… */
export type Stroke = number[];

export const FONT_HEIGHT = 12;
const LETTER_GAP = 2.4;
const SPACE = 3.2;

/** Part of an ellipse. Angles are in degrees, clockwise from the right. */
function arc(x: number, y: number, xRadius: number, yRadius: number, from = 0, to = 360): Stroke {
  const steps = Math.ceil(Math.abs(to - from) / 15);
  return Array.from({ length: steps + 1 }, (_, step) => {
    const angle = ((from + ((to - from) * step) / steps) * Math.PI) / 180;
    return [x + xRadius * Math.cos(angle), y + yRadius * Math.sin(angle)];
  }).flat();
}

const stem = (x: number, top: number, bottom: number): Stroke => [x, top, x, bottom];
const bar = (y: number, left: number, right: number): Stroke => [left, y, right, y];
const dot = (x: number): Stroke => stem(x, 0.2, 0.4);
const arch = (x: number, radius: number): Stroke => [...arc(x, 5, radius, 2, 180, 360), x + radius, 9];
const bowl = arc(2.5, 6, 2.5, 3);

const GLYPHS: Record<string, Stroke[]> = {
  a: [bowl, stem(5, 3, 9)],
  b: [bowl, stem(0, 0, 9)],
  c: [arc(2.6, 6, 2.6, 3, 45, 315)],
  d: [bowl, stem(5, 0, 9)],
  e: [[0, 6, ...arc(2.5, 6, 2.5, 3, 360, 45)]],
  f: [[1, 9, ...arc(2.8, 1.8, 1.8, 1.8, 180, 285)], bar(3.3, 0, 3)],
  g: [bowl, [5, 3, ...arc(2.5, 9.6, 2.5, 2.2, 0, 140)]],
  h: [stem(0, 0, 9), arch(2.3, 2.3)],
  i: [stem(0, 3, 9), dot(0)],
  j: [[1.5, 3, ...arc(0, 10.3, 1.5, 1.5, 0, 90)], dot(1.5)],
  k: [stem(0, 0, 9), [4, 3, 0, 6.8], [1.6, 5.5, 4.4, 9]],
  l: [stem(0, 0, 9)],
  m: [stem(0, 3, 9), arch(1.9, 1.9), arch(5.7, 1.9)],
  n: [stem(0, 3, 9), arch(2.3, 2.3)],
  o: [bowl],
  p: [bowl, stem(0, 3, 12)],
  q: [bowl, stem(5, 3, 12)],
  r: [stem(0, 3, 9), arc(2.4, 5.4, 2.4, 2.4, 180, 285)],
  s: [[...arc(2, 4.5, 1.9, 1.5, 330, 100), ...arc(2, 7.5, 2, 1.5, 280, 510)]],
  t: [[1, 1, ...arc(2.6, 7.4, 1.6, 1.6, 180, 70)], bar(3.2, 0, 3.1)],
  u: [[0, 3, ...arc(2.3, 7, 2.3, 2, 180, 0)], stem(4.6, 3, 9)],
  v: [[0, 3, 2.4, 9, 4.8, 3]],
  w: [[0, 3, 1.9, 9, 3.8, 3.4, 5.7, 9, 7.6, 3]],
  x: [
    [0, 3, 4.6, 9],
    [4.6, 3, 0, 9],
  ],
  y: [
    [0, 3, 2.4, 9],
    [4.8, 3, 1.6, 11.3, 0.5, 11.8],
  ],
  z: [[0, 3, 4.4, 3, 0, 9, 4.4, 9]],
  0: [arc(2.6, 4.5, 2.6, 4.5)],
  1: [[0, 1.8, 2.4, 0, 2.4, 9]],
  2: [[...arc(2.5, 2.4, 2.4, 2.4, 195, 395), 0, 9, 5, 9]],
  3: [arc(2.4, 2.1, 2.2, 2.1, 205, 450), arc(2.4, 6.6, 2.6, 2.4, 270, 515)],
  4: [[4.2, 9, 4.2, 0, 0, 6.5, 5.6, 6.5]],
  5: [[4.6, 0, 0.8, 0, ...arc(2.3, 6.2, 2.7, 2.8, 225, 505)]],
  6: [arc(2.6, 6.3, 2.6, 2.7), arc(4, 6.3, 4, 6.3, 180, 270)],
  7: [[0, 0, 5, 0, 1.6, 9]],
  8: [arc(2.6, 2.1, 2.2, 2.1), arc(2.6, 6.6, 2.6, 2.4)],
  9: [arc(2.6, 2.7, 2.6, 2.7), arc(1.2, 2.7, 4, 6.3, 0, 90)],
  '%': [arc(1.5, 1.9, 1.5, 1.9), arc(6.9, 7.1, 1.5, 1.9), [6.6, 0, 1.8, 9]],
};

/** The strokes of a line of text that starts at x = 0, and its width. */
export function typeset(text: string): { strokes: Stroke[]; width: number } {
  const strokes: Stroke[] = [];
  let pen = 0;
  for (const character of text) {
    if (character === ' ') {
      pen += SPACE;
      continue;
    }
    const glyph = GLYPHS[character].map((stroke) => stroke.map((value, i) => (i % 2 ? value : pen + value)));
    strokes.push(...glyph);
    pen = Math.max(...glyph.flatMap((stroke) => stroke.filter((_, i) => i % 2 === 0))) + LETTER_GAP;
  }
  return { strokes, width: pen - LETTER_GAP };
}
