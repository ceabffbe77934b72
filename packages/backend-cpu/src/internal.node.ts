// No part of the API: the benchmark writes its probes of the processor's peaks and of its memory with these.
import './index.node';

export { addressOf } from './memory/buffer';
export { heap } from './memory/heap';
export { template } from './schedules/template';
export { target } from './tier';
export { loadVector, store, vectorLocal } from './vector/instructions';
