// `dist/util`, whose `sum` and `tanh` are not the ops.
export * from './helpers/util-namespace';
