export { conv2dFamily, conv3dFamily, depthwiseFamily } from './convolution-family';
export type { ConvolutionFamily } from './convolution-family';
export { alignedShape, applyEpilogue } from './epilogue';
export type { EpilogueAttrs, EpilogueInputs } from './epilogue';
export { FusedConv2D, FusedDepthwiseConv2D, FusedMatMul } from './fused';
export { pool2dFamily, pool3dFamily, WindowArgMax } from './pooling-family';
export type { PoolingFamily } from './pooling-family';
export { outputShapeOf, slide, slideFilter } from './sliding';
export type { Sliding, SlidingAxis } from './sliding';
