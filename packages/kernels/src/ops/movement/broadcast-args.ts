import { BroadcastArgs } from '@isotensor/core/internal';
import { defineKernel } from '../../kernel';
import { guarded, int, select } from '../../language';
import { param, portable } from '../../portable';

const broadcastSizes = portable(
  'broadcastArgs',
  { s0: param.intTensor, s1: param.intTensor },
  ({ s0, s1 }, { at: [axis], shape: [rank] }) => {
    const [a, b] = [s0, s1].map((sizes) => {
      const own = axis.sub(rank.sub(sizes.shape[0]));
      return guarded(own.ge(0), () => sizes.at(own), int(1));
    });
    return select(a.eq(1), b, a);
  },
);

defineKernel(BroadcastArgs, (inputs, _, output) => broadcastSizes(output, inputs));
