export type { Activation } from './epilogue';
export { conv2d, depthwiseConv2d, matMul } from './fused';
