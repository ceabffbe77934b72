import type { Detection } from './detector';
import type { Colour } from './paint';

/** All light enough for dark text. */
const PALETTE: Colour[] = [
  [94, 234, 212],
  [253, 224, 71],
  [147, 197, 253],
  [249, 168, 212],
  [190, 242, 100],
  [196, 181, 253],
  [253, 186, 116],
];

export function caption({ name, score }: Detection): string {
  return `${name} ${Math.round(100 * score)}%`;
}

/** Gives each class among the detections one colour. */
export function coloursOf(detections: Detection[]): (detection: Detection) => Colour {
  const classes = [...new Set(detections.map(({ classId }) => classId))];
  return ({ classId }) => PALETTE[classes.indexOf(classId) % PALETTE.length];
}
