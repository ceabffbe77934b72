import { float, fold } from '../../language';
import { param, portable } from '../../portable';
import type { Solver } from '../../schedules';
import { epilogueParam } from '../linalg/epilogue';
import { axesOf, gridOf } from './layout';
import { filterGradientByPatches } from './patches';
import { axesParam, elements, partsOf, sumOver } from './walk';

const direct = portable(
  'conv2d',
  { x: param.floatTensor, filter: param.floatTensor, axes: axesParam, epilogue: epilogueParam },
  ({ x, filter, axes, epilogue }, { at }) => {
    const [item, window, channel] = partsOf(at);
    const sum = sumOver(elements, axes, window, (place, taps) =>
      fold(x.shape[3], float(0), (partial, k) =>
        x.at(item, ...place, k).mulAdd(filter.at(...taps, k, channel), partial),
      ),
    );
    return epilogue(sum, channel);
  },
);

export const convolveDirectly: Solver<'conv2d'> = ({ x, filter, window, epilogue }, output) =>
  direct(output, { x, filter, axes: axesOf(window), epilogue }, gridOf(window));

export const filterGradient: Solver<'conv2dFilterGradient'> = ({ x, dy, window }, output) => {
  const { batch, inChannels, outChannels } = window;
  const sliding = { batch, inChannels, outChannels, axes: axesOf(window), channelsFirst: false };
  return filterGradientByPatches(x, dy, sliding, output);
};
