import './backends/gpus.node';
import './progress.node';

export * from './common';
export { io, node } from './node';
export { version } from './version.node';
