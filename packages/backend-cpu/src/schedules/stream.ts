// What a product asks the cache for while it multiplies: one run of memory that it will need next.
import { LINE } from '../vector/instructions';

/** With more tiles than this, waiting for the panels in the first is a small part of a block's time. */
const FEW_TILES = 32;

/** All in bytes. It starts `offset` past the tile's first row, or else at the next block of panels. */
export interface Stream {
  readonly isOfPanels: number;
  readonly offset: number;
  /** How far it moves with each turn of the inner loop, each panel and each tile. */
  readonly rate: number;
  readonly perPanel: number;
  readonly perTile: number;
}

/** An item is a tile of `rows`, against `stepsPerBlock` steps of `panels` panels, each step `width` columns. */
type Plan = Readonly<
  Record<'rows' | 'panels' | 'width' | 'depth' | 'rowStride' | 'tiles' | 'blocks' | 'stepsPerBlock', number>
>;

/** A few tiles share out the next block of panels. Otherwise each asks for the next one's rows, if they are in a line. */
export function streamFor(plan: Plan, stepsPerTurn: number): Stream {
  const { rows, depth, tiles, stepsPerBlock } = plan;
  // A turn asks for one line. A stream that left some out would only get in the way of the processor's own.
  const isOfPanels = plan.blocks > 1 && tiles <= FEW_TILES && 4 * plan.width * stepsPerTurn <= LINE * tiles;
  const isOfRows = !isOfPanels && tiles > 1 && plan.rowStride === 4 * depth;
  const perStep = Math.ceil(
    isOfPanels ? (4 * plan.width) / tiles : isOfRows ? (4 * rows) / stepsPerBlock : 0,
  );
  return {
    isOfPanels: Number(isOfPanels),
    offset: isOfRows ? 4 * rows * depth : 0,
    rate: perStep * stepsPerTurn,
    perPanel: Math.floor((perStep * depth) / plan.panels),
    perTile: isOfPanels ? perStep * depth * stepsPerBlock : 0,
  };
}
