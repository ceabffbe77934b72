export { einsum } from './einsum';
export * as linalg from './namespace';
export { dot, matMul, outerProduct } from './products';
