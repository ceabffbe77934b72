// The `serialization` namespace: how layers, optimizers and their kin are saved as plain data and made again.
import './serializable-optimizers';
import { es5Base } from './es5-base';
import { Serializable as Base } from './serializable';
import { sharedState } from './shared-state';

export type Serializable = Base;
export const Serializable = sharedState('Serializable', () => es5Base(Base));

export { getRegisteredName, registerClass, SerializationMap } from './serializable';
export type {
  ConfigDict,
  ConfigDictArray,
  ConfigDictValue,
  FromConfigMethod,
  SerializableConstructor,
} from './serializable';
