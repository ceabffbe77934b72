// The schedules that are worth their bytes only to some pages. Without them, plainer ones do the same work.
import { schedules } from '.';
import { attention } from './attention';
import { conv2d } from './conv2d';
import { conv2dFilterGradient } from './filter-gradient';
import { reduceChain } from './reduce-chain';
import { winograd, winogradPays } from './winograd';

export function addOptionalSchedules(): void {
  Object.assign(schedules, { attention, conv2dFilterGradient, reduceChain });
  schedules.conv2d = (problem, output) => (winogradPays(problem.window) ? winograd : conv2d)(problem, output);
}
