import { type Draw, filled, type Spec } from '../../authoring';

/** Draws the shape of the main argument. */
export type DrawShape = (draw: Draw, limits?: { minRank?: number; budget?: number }) => number[];

/** The spec of an op, and those of its forms for ranks 1 to 4, such as `slice2d`. */
export function withFixedRanks(
  name: string,
  specOf: (op: string, shape: DrawShape, rank?: number) => Spec,
): Spec[] {
  const forms = [1, 2, 3, 4].map((rank): Spec => {
    const form = specOf(
      `${name}${rank}d`,
      (draw, limits) => draw.shape({ budget: limits?.budget, rank }),
      rank,
    );
    const wrong = filled(new Array<number>(rank + 1).fill(1));
    const refuses = { 'another rank': name === 'concat' ? [[wrong], 0] : [wrong, 0, 1] };
    return { ...form, dtypes: ['float32'], refusesDtypes: [], examples: [], refuses, effort: 0.25 };
  });
  return [specOf(name, (draw, limits) => draw.shape(limits)), ...forms];
}
