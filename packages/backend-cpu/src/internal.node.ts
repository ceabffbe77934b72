// No part of the API: the benchmark writes its probes of the processor's peaks with these.
import './index.node';

export { addressOf } from './memory/buffer';
export { template } from './schedules/template';
export { target } from './tier';
export { loadVector, store, vectorLocal } from './vector/instructions';
