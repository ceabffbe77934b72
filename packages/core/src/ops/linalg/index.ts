export { dot, matMul, outerProduct } from './products';
