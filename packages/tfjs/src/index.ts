import './backends/gpus';

export * from './common';
