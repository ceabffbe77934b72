import type { Detection, Findings } from '../../demo/detector';

/** A box's edges are rounded to pixels, so the least difference can move one by a pixel. */
const MAX_SHIFT = 1;
/** Far above what rounding does to a score, and far below what a wrong kernel does. */
const MAX_GAP = 1e-3;

export interface Agreement {
  readonly agrees: boolean;
  readonly text: string;
}

function isSame(a: Detection, b: Detection): boolean {
  const edges = ['left', 'top', 'right', 'bottom'] as const;
  return a.classId === b.classId && edges.every((edge) => Math.abs(a.box[edge] - b.box[edge]) <= MAX_SHIFT);
}

/** How far one backend's findings are from another's. */
export function agreementOf(ours: Findings, theirs: Findings): Agreement {
  const allIn = (a: Findings, b: Findings): boolean =>
    a.detections.every((each) => b.detections.some((other) => isSame(each, other)));
  const sameBoxes = allIn(ours, theirs) && allIn(theirs, ours);
  const gap = Math.max(...ours.scores.map((score, i) => Math.abs(score - theirs.scores[i])));
  const scores =
    gap === 0
      ? 'equal scores'
      : Number.isNaN(gap)
        ? 'scores that are NaN'
        : `scores within ${gap.toExponential(1)}`;
  return { agrees: sameBoxes && gap <= MAX_GAP, text: `${sameBoxes ? 'same' : 'other'} boxes, ${scores}.` };
}
