import { SampleImage } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { type Float, guarded, inRange, type Int, select } from '../../language';
import { broadcast, param, portable, viewOf } from '../../portable';
import { blend } from './blend';

const { tensor, intTensor, floatTensor } = param;

const sample = portable(
  'sampleImage',
  {
    image: tensor,
    batch: intTensor,
    y: floatTensor,
    x: floatTensor,
    fill: floatTensor,
    linear: param.constant<boolean>(),
  },
  ({ image, batch, y, x, fill, linear }, { at: [n, i, j, channel] }) => {
    const [count, height, width] = image.shape;
    const source = batch.at(n, i, j);
    const exists = inRange(source, count);
    const outside = select(exists, fill.at(channel), 0);
    const pixel = (row: Int, column: Int): Float => {
      const inside = exists.and(inRange(row, height)).and(inRange(column, width));
      return guarded(inside, () => image.at(source, row, column, channel).to('float32'), outside);
    };
    const [rows, columns] = [y, x].map((positions) => {
      const given = positions.at(n, i, j);
      // NaN and the infinities are outside too.
      const position = select(given.abs().lt(2 ** 31), given, -2);
      const before = position.floor();
      return { before: before.to('int32'), share: position.sub(before) };
    });
    const along = ({ before, share }: typeof rows, read: (whole: Int) => Float): Float =>
      linear ? blend(read(before), read(before.add(1)), share) : read(before);
    return along(rows, (row) => along(columns, (column) => pixel(row, column)));
  },
);

defineKernel(SampleImage, (inputs, { linear }, output) => {
  const [batch, y, x] = [inputs.batch, inputs.y, inputs.x].map((input) =>
    broadcast(viewOf(input), output.shape.slice(0, 3)),
  );
  const fill = broadcast(viewOf(inputs.fill), output.shape.slice(3));
  return sample(output, { image: inputs.image, batch, y, x, fill, linear });
});
