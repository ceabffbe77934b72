// Work along the lines of [outer, length, inner]. A line is cut into parts, and a team of threads takes each part.
// In a group, the `width` fastest threads take neighbouring lines, and those of a team are `width` apart.
import {
  type Bool,
  constant,
  type Float,
  float,
  type Int,
  int,
  local,
  loop,
  type Value,
  when,
} from '../../language';
import { coordinatesOf } from '../../language/coordinates';
import type { Lines } from '../../schedules';
import type { Frame } from '../workgroup/frame';
import { barrier, shuffle, thread } from '../workgroup/instructions';
import { type Grid, gridFor, type Seen, traits } from '../workgroup/kernel';

const THREADS = 256;

/** So many neighbours make a load of full speed. */
const COALESCED = 32;

export interface Teams {
  readonly outer: number;
  readonly length: number;
  readonly inner: number;
  readonly parts: number;
  readonly partLength: number;
  /** Base 2 logarithms of `width` and of the size of a team. They are absent where every thread works alone. */
  readonly bits?: { readonly width: number; readonly team: number };
}

const bitsFor = (count: number): number => Math.max(Math.ceil(Math.log2(count)), 0);

/** A thread gets `most` elements at most, and `least` at least if its line has them. */
export function planTeams({ outer, length, inner }: Omit<Lines, 'x'>, least: number, most: number): Teams {
  const { hasFastSharedMemory, occupancy } = traits();
  const width = Math.min(bitsFor(inner), bitsFor(COALESCED));
  const team = hasFastSharedMemory ? Math.min(bitsFor(length / least), bitsFor(THREADS) - width) : 0;
  // Teams only read full lines of memory, or else spare a pass. Parts fill the device if that is still idle.
  const share = Math.min(Math.max(Math.ceil((outer * inner * length) / occupancy), 4 * least), most);
  const partLength = Math.min((team > 0 ? share : most) << team, length);
  const parts = Math.ceil(length / partLength);
  return { outer, length, inner, parts, partLength, bits: team > 0 ? { width, team } : undefined };
}

/** Longer lines are left to the portable passes, whose reductions have many teams for a line. */
const [MAX_SHARE_ALONE, MAX_SHARE_IN_TEAM] = [1024, 128];

/** A team for each whole line, which it can go over several times while that is in the cache. */
export function planWholeLines(lines: Omit<Lines, 'x'>): Teams | undefined {
  const teams = { ...planTeams(lines, 4, MAX_SHARE_ALONE), parts: 1, partLength: lines.length };
  return lines.length > (teams.bits ? MAX_SHARE_IN_TEAM << teams.bits.team : MAX_SHARE_ALONE)
    ? undefined
    : teams;
}

export function gridOf({ outer, parts, inner, bits }: Teams): Grid {
  if (!bits) return gridFor(outer * parts * inner);
  return gridFor(outer * parts * Math.ceil(inner / 2 ** bits.width) * 2 ** (bits.width + bits.team), THREADS);
}

/** A thread, inside a kernel. An idle one has an empty part, but comes to every barrier. */
export class Member {
  /** Its place in its team, and the size of that. */
  readonly rank: Int;
  readonly teamSize: Int;
  readonly isActive: Bool;
  /** The positions of its team's part. */
  readonly from: Int;
  readonly to: Int;
  /** The index of its part in [outer, parts, inner]. */
  readonly slot: Int;
  /** The coordinates of its line along `outer` and `inner`. */
  readonly line: Int;
  readonly column: Int;
  private readonly lineStart: Int;

  constructor(
    readonly teams: Seen<Teams>,
    private readonly frame: Frame,
  ) {
    const { outer, length, inner, parts, partLength } = teams;
    const { width, team } = teams.bits ?? { width: int(0), team: int(0) };
    const index = frame.globalThread();
    const bundles = inner.sub(1).shr(width).add(1);
    const [line, part, bundle] = coordinatesOf(index.shr(width.add(team)), [outer, parts, bundles]);
    const column = bundle.shl(width).add(teams.bits ? lowBits(index, width) : 0);
    this.teamSize = int(1).shl(team);
    this.rank = teams.bits ? lowBits(index.shr(width), team) : int(0);
    this.isActive = line.lt(outer).and(column.lt(inner));
    this.from = part.mul(partLength);
    this.to = length.sub(this.from).min(partLength).mul(this.isActive.to('int32')).add(this.from);
    this.slot = line.mulAdd(parts, part).mulAdd(inner, column);
    [this.line, this.column] = [line, column];
    this.lineStart = line.mul(length).mulAdd(inner, column);
  }

  /** The index of an element of its line. */
  indexOf(position: Int): Int {
    return position.mulAdd(this.teams.inner, this.lineStart);
  }

  /** How many elements of the part are its own, when they are dealt out in turn. */
  get share(): Int {
    const { bits } = this.teams;
    const count = this.to.sub(this.from);
    return bits ? count.sub(this.rank).sub(1).shr(bits.team).add(1) : count;
  }

  /** The position of one of those. */
  own(turn: Int): Int {
    return turn.mulAdd(this.teamSize, this.from.add(this.rank));
  }

  /** Combines what `load` gives for each of its own elements, a block at a time, which keeps a sum's error small. */
  foldOwn(start: readonly Value[], combine: Combine, load: (position: Int) => Value[]): Value[] {
    const { share } = this;
    const totals = start.map((value) => local(value));
    loop({ to: share, step: BLOCK }, (first) => {
      const partials = start.map((value) => local(value));
      loop({ from: first, to: first.add(BLOCK).min(share) }, (turn) =>
        load(this.own(turn)).forEach((value, i) => partials[i].update((sum) => combine(sum, value))),
      );
      totals.forEach((total, i) => total.update((sum) => combine(sum, partials[i].get())));
    });
    return totals.map((total) => total.get());
  }

  /** Combines one value from each thread of the team, in a butterfly, so that all of them get the result. */
  together(value: Value, combine: Combine): Value {
    const { bits } = this.teams;
    if (!bits) return value;
    const total = local(value);
    const [first, end] = [bits.width, bits.width.add(bits.team)];
    const warpBits = bitsFor(traits().warp);
    for (let bit = 0; bit < warpBits; bit++) {
      when(first.le(bit).and(end.gt(bit)), () => total.update((own) => combine(own, shuffle(own, 1 << bit))));
    }
    const shared = this.frame.shared(value.type, THREADS);
    loop({ from: first.max(warpBits), to: end }, (bit) => {
      shared.store(thread(), total.get());
      barrier();
      total.update((own) => combine(own, shared.load(thread().xor(int(1).shl(bit)))));
      barrier();
    });
    return total.get();
  }

  /** Combines a term for each position of the team's part. All of its threads get the result. */
  foldAll(start: number, combine: Combine, term: (position: Int) => Float): Float {
    const [own] = this.foldOwn([float(start)], combine, (position) => [term(position)]);
    return this.together(own, combine) as Float;
  }

  /** Combines the values of the threads before it in its team. */
  before(value: Value, combine: Combine, identity: number): Value {
    const { bits } = this.teams;
    const prefix = local(constant(value.type, identity));
    if (!bits) return prefix.get();
    const total = local(value);
    const shared = this.frame.shared(value.type, THREADS);
    loop({ from: bits.width, to: bits.width.add(bits.team) }, (bit) => {
      const mask = int(1).shl(bit);
      shared.store(thread(), total.get());
      barrier();
      const other = shared.load(thread().xor(mask));
      when(thread().and(mask).ne(0), () => prefix.update((own) => combine(other, own)));
      total.update((own) => combine(own, other));
      barrier();
    });
    return prefix.get();
  }
}

export type Combine = (a: Value, b: Value) => Value;

const BLOCK = 32;

const lowBits = (index: Int, count: Int): Int => index.and(int(1).shl(count).sub(1));
