export { cast } from './cast';
export { complex, conj, imag, real } from './complex';
export { clone, reshape } from './views';

export * from './creation';
export * from './elementwise';
export * from './host';
export * from './image';
export * from './indexing';
export * from './linalg';
export * from './losses';
export * from './movement';
export * from './nn';
export * from './random';
export * from './reduction';
export * from './spectral';
