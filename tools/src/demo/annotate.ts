import type { Detection } from './detector';
import { FONT_HEIGHT, typeset } from './font';
import { caption, coloursOf } from './labels';
import { drawStrokes, fillBox, outlineBox, type Colour } from './paint';
import type { Picture } from '@isotensor/cli/internal';
import { sharedArea, type Box } from './box';

const INK: Colour = [17, 24, 39];

// Lengths in the font's units. One unit is this share of the photo's mean side, and at least a pixel.
const UNIT = 1 / 400;
const LINE = 2;
const RADIUS = 4;
const PEN = 1.3;
const PADDING = { side: 6, top: 4.5, bottom: 2.5 };

/** In the corner of the box where it covers least of the other labels: the top left, if that is free. */
function placeLabel(picture: Picture, box: Box, width: number, height: number, taken: Box[]): Box {
  const within = (position: number, limit: number): number => Math.max(0, Math.min(position, limit));
  const corners = [box.left, box.right - width].flatMap((x) =>
    [box.top, box.bottom - height].map((y) => {
      const [left, top] = [within(x, picture.width - width), within(y, picture.height - height)];
      return { left, top, right: left + width, bottom: top + height };
    }),
  );
  const covered = (place: Box): number => taken.reduce((sum, label) => sum + sharedArea(place, label), 0);
  return corners.reduce((best, corner) => (covered(corner) < covered(best) ? corner : best));
}

/** A copy of the photo with a labelled box around each detection. */
export function annotate(photo: Picture, detections: Detection[]): Picture {
  const picture = { ...photo, data: Uint8Array.from(photo.data) };
  const unit = Math.max(1, Math.sqrt(photo.width * photo.height) * UNIT);
  const colourOf = coloursOf(detections);

  for (const detection of detections.toReversed()) {
    outlineBox(picture, detection.box, RADIUS * unit, LINE * unit, colourOf(detection));
  }
  const labels: Box[] = [];
  for (const detection of detections) {
    const text = typeset(caption(detection));
    const width = Math.round((text.width + 2 * PADDING.side) * unit);
    const height = Math.round((PADDING.top + FONT_HEIGHT + PADDING.bottom) * unit);
    const label = placeLabel(picture, detection.box, width, height, labels);
    labels.push(label);
    const origin = [label.left + PADDING.side * unit, label.top + PADDING.top * unit];
    const strokes = text.strokes.map((stroke) => stroke.map((value, i) => origin[i % 2] + value * unit));
    fillBox(picture, label, RADIUS * unit, colourOf(detection));
    drawStrokes(picture, label, strokes, PEN * unit, INK);
  }
  return picture;
}
