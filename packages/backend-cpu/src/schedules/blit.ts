// Writes into a strided view, row by row. It moves bits, so one routine serves every dtype.
import { sizeFromShape } from '@isotensor/core/backend';
import { type Int, loop, merged, permuted, restrided, type Value, type View, when } from '@isotensor/kernels';
import { upTo } from '@isotensor/kernels/internal';
import { addressOf } from '../memory/buffer';
import { elementAt, load, loadVector, store, storeFirst } from '../vector/instructions';
import { forEachRow, offsetOf } from '../vector/loops';
import { floatBits, inBytes, template } from './template';

interface Args {
  shape: readonly number[];
  /** For a fill, the bits of the value. */
  source: number;
  sourceStrides: number[];
  destination: number;
  destinationStrides: number[];
  /** These two are 0 or 1, and not variants, since to pad one image takes most of their pairs. */
  fills: number;
  isContiguous: number;
}

const CYCLES_PER_ROW = 8;
const SHORT_ROW = 4;

const blit = template<object, Args>('blit', (_, args, frame, { lanes }) => {
  forEachRow(args.shape, frame.begin, frame.end, (row, _, from, to) => {
    const last = row.length;
    const source = offsetOf(row, args.sourceStrides.slice(0, last), args.source);
    const destination = offsetOf(row, args.destinationStrides.slice(0, last), args.destination);
    const move = (vectorAt: (i: Int) => Value, valueAt: (i: Int) => Value) => (): void =>
      when(
        args.isContiguous.ne(0),
        () =>
          loop({ from, to, step: lanes }, (i) =>
            storeFirst(to.sub(i), elementAt(destination, i), vectorAt(i)),
          ),
        () =>
          loop({ from, to }, (i) => store(destination.add(i.mul(args.destinationStrides[last])), valueAt(i))),
      );
    const fill = (): Value => args.source;
    const copy = move(
      (i) => loadVector('int32', elementAt(source, i)),
      (i) => load('int32', source.add(i.mul(args.sourceStrides[last]))),
    );
    when(args.fills.ne(0), move(fill, fill), copy);
  });
});

/** A row costs as much to start as several elements do to move, so a very short one trades places with the axis before. */
function withLongRows(view: View): View {
  const last = view.shape.length - 1;
  // One routine serves a row and a matrix.
  if (last === 0) return restrided(view, [1, ...view.shape], [0, ...view.strides]);
  if (view.shape[last] > SHORT_ROW || view.shape[last - 1] < 4 * SHORT_ROW) return view;
  return permuted(view, [...upTo(last - 1), last, last - 1]);
}

function run(destination: View, source: View, bits?: number): void {
  const size = sizeFromShape(destination.shape);
  if (size === 0) return;
  const [to, from] = merged([destination, source]).map(withLongRows);
  const last = to.shape.length - 1;
  blit(
    {},
    {
      shape: to.shape,
      source: bits ?? addressOf(from),
      sourceStrides: inBytes(from.strides),
      destination: addressOf(to),
      destinationStrides: inBytes(to.strides),
      fills: Number(bits !== undefined),
      isContiguous: Number(to.strides[last] === 1 && from.strides[last] === 1),
    },
    size,
    0.5 + CYCLES_PER_ROW / to.shape[last],
  );
}

/** The views have one shape, and do not overlap. */
export function copyInto(destination: View, source: View): void {
  run(destination, source);
}

export function fillView(destination: View, value: number): void {
  const { dtype } = destination;
  run(
    destination,
    destination,
    dtype === 'float32' ? floatBits(value) : dtype === 'bool' ? Number(value !== 0) : value,
  );
}
