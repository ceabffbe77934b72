import './backends/gpus.node';
import './progress.node';

export * from './common';
export { version } from './version.node';
