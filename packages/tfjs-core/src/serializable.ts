import { sharedState } from './shared-state';

export type ConfigDictValue = boolean | number | string | null | ConfigDictArray | ConfigDict;
export type ConfigDictArray = ConfigDictValue[];
export interface ConfigDict {
  [key: string]: ConfigDictValue;
}

export type SerializableConstructor<T extends Serializable> = {
  // As a pair, these let any class be assigned to the type, and let it be called with any arguments.
  new (...args: never[]): T;
  new <Args extends unknown[]>(...args: Args): T;
  className: string;
  fromConfig: FromConfigMethod<T>;
};

export type FromConfigMethod<T extends Serializable> = (
  cls: SerializableConstructor<T>,
  config: ConfigDict,
) => T;

/** Something that can be made again from the name of its class and its config. */
export abstract class Serializable {
  /** The static `className` of its class, which outlasts a minifier. */
  getClassName(): string {
    return (this.constructor as SerializableConstructor<Serializable>).className;
  }

  /** Its settings, as data that JSON can hold. */
  abstract getConfig(): ConfigDict;

  /** Makes an instance from what `getConfig` gave. Unless overridden, that is the constructor's argument. */
  static fromConfig<T extends Serializable>(cls: SerializableConstructor<T>, config: ConfigDict): T {
    return new cls(config);
  }
}

type Entry = [SerializableConstructor<Serializable>, FromConfigMethod<Serializable>];

/** The classes that a saved model may name. */
export class SerializationMap {
  classNameMap: Record<string, Entry> = {};

  static getMap(): SerializationMap {
    return sharedState('serialization-map', () => new SerializationMap());
  }

  static register<T extends Serializable>(cls: SerializableConstructor<T>): void {
    SerializationMap.getMap().classNameMap[cls.className] = [cls, cls.fromConfig] as unknown as Entry;
  }
}

const registeredNames = sharedState('registered-names', () => new WeakMap<object, string>());

/**
 * Lets saved models name a class of yours by its static `className`.
 * @param pkg and `name` make up what `getRegisteredName` gives.
 */
export function registerClass<T extends Serializable>(
  cls: SerializableConstructor<T>,
  pkg = 'Custom',
  name?: string,
): SerializableConstructor<T> {
  const className: unknown = cls?.className;
  if (typeof className !== 'string' || className === '') {
    throw new Error(
      `registerClass: the class needs a static className that is text and not empty, ` +
        `but it is ${JSON.stringify(className)}`,
    );
  }
  SerializationMap.register(cls);
  registeredNames.set(cls, `${pkg}>${name ?? className}`);
  return cls;
}

/** `package>name` for a class that was registered, and else its `className`. */
export function getRegisteredName<T extends Serializable>(cls: SerializableConstructor<T>): string {
  return registeredNames.get(cls) ?? cls.className;
}
