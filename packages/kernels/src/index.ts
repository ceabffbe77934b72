export * from './language';
export * as math from './math';
export * from './portable';

export type { Device } from './device';
export { registerKernels } from './register';
export type {
  Activation,
  Chain,
  Convolution,
  Epilogue,
  Lines,
  Problems,
  ReductionKind,
  Schedules,
  Window,
} from './schedules';
