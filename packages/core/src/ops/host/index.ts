export { raggedGather, raggedRange, raggedTensorToTensor } from './ragged';
export * as sparse from './sparse-namespace';
export * as string from './string-namespace';
