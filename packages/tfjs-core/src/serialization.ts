// The `serialization` namespace: how layers, optimizers and their kin are saved as plain data and made again.
import './serializable-optimizers';

export { getRegisteredName, registerClass, Serializable, SerializationMap } from './serializable';
export type {
  ConfigDict,
  ConfigDictArray,
  ConfigDictValue,
  FromConfigMethod,
  SerializableConstructor,
} from './serializable';
