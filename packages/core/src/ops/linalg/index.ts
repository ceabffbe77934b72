export * as linalg from './namespace';
export { dot, matMul, outerProduct } from './products';
export { einsum } from './einsum';
