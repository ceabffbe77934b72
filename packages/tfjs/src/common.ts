// What Node and browsers have alike.
export * from '@isotensor/tfjs-core';
export * from '@tensorflow/tfjs-layers';
export * as data from '@tensorflow/tfjs-data';
export * from './backends/cpu';
export * from './backends/webgl';
export * from './backends/withheld';
export * from './version';
export * from './converter';
