// Core's optimizers have their configs already. Here they, and users' own, become `Serializable`.
import {
  AdadeltaOptimizer,
  AdagradOptimizer,
  AdamaxOptimizer,
  AdamOptimizer,
  MomentumOptimizer,
  Optimizer,
  RMSPropOptimizer,
  SGDOptimizer,
} from '@isotensor/core';
import { registerClass, Serializable, type SerializableConstructor } from './serializable';

const BUILT_IN = [
  AdadeltaOptimizer,
  AdagradOptimizer,
  AdamOptimizer,
  AdamaxOptimizer,
  MomentumOptimizer,
  RMSPropOptimizer,
  SGDOptimizer,
];

if (!('fromConfig' in Optimizer)) {
  Object.setPrototypeOf(Optimizer.prototype, Serializable.prototype);
  // Not through the class's own prototype, which would make `Serializable` the constructor that `super` calls.
  Object.assign(Optimizer, { fromConfig: Serializable.fromConfig });
  for (const type of BUILT_IN) registerClass(type as unknown as SerializableConstructor<Serializable>);
}
