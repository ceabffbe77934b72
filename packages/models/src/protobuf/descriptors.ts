// From a table of field numbers to the descriptors that the protobuf library works with.
import { create, createFileRegistry, type FileRegistry, type MessageInitShape } from '@bufbuild/protobuf';
import {
  type DescriptorProtoSchema,
  FeatureSet_Utf8Validation as Utf8Validation,
  FieldDescriptorProto_Label as Label,
  FieldDescriptorProto_Type as Type,
  type FieldDescriptorProtoSchema,
  file_google_protobuf_any as anyFile,
  FileDescriptorProtoSchema,
} from '@bufbuild/protobuf/wkt';
import { snakeCase } from './snake-case';

/**
 * A field's number and type: a scalar, an enum, a message or `Any`, or `T[]`, or `map<T>` with strings for keys.
 * Fields that are not described are passed over. The text format does that only for those that are `'skipped'`.
 */
export type FieldDescription = readonly [number, string] | 'skipped';

/** Messages by name, and their fields by name in camel case. */
export type MessageTable = Readonly<Record<string, Readonly<Record<string, FieldDescription>>>>;

export type EnumTable = Readonly<Record<string, Readonly<Record<string, number>>>>;

type FieldProto = MessageInitShape<typeof FieldDescriptorProtoSchema>;
type MessageProto = MessageInitShape<typeof DescriptorProtoSchema>;

const SCALARS: Readonly<Record<string, Type | undefined>> = {
  bool: Type.BOOL,
  bytes: Type.BYTES,
  double: Type.DOUBLE,
  fixed32: Type.FIXED32,
  float: Type.FLOAT,
  int32: Type.INT32,
  int64: Type.INT64,
  string: Type.STRING,
  uint32: Type.UINT32,
  uint64: Type.UINT64,
};

export function buildRegistry(packageName: string, messages: MessageTable, enums: EnumTable): FileRegistry {
  const typed = (jsonName: string, number: number, type: string, label = Label.OPTIONAL): FieldProto => {
    const common = { name: snakeCase(jsonName), jsonName, number, label };
    const scalar = SCALARS[type];
    if (scalar) return { ...common, type: scalar };
    const typeName = type === 'Any' ? '.google.protobuf.Any' : `.${packageName}.${type}`;
    return { ...common, type: type in enums ? Type.ENUM : Type.MESSAGE, typeName };
  };
  const messageType = Object.entries(messages).map(([owner, fields]): MessageProto => {
    const [field, nestedType, reservedName]: [FieldProto[], MessageProto[], string[]] = [[], [], []];
    for (const [key, description] of Object.entries(fields)) {
      if (description === 'skipped') {
        reservedName.push(snakeCase(key));
        continue;
      }
      const [number, type] = description;
      if (type.startsWith('map<')) {
        const entry = [typed('key', 1, 'string'), typed('value', 2, type.slice(4, -1))];
        nestedType.push({ name: `${key}Entry`, field: entry, options: { mapEntry: true } });
        field.push(typed(key, number, `${owner}.${key}Entry`, Label.REPEATED));
      } else if (type.endsWith('[]')) field.push(typed(key, number, type.slice(0, -2), Label.REPEATED));
      else field.push({ ...typed(key, number, type), proto3Optional: true });
    }
    return { name: owner, field, nestedType, reservedName };
  });
  const file = create(FileDescriptorProtoSchema, {
    name: `${packageName}.proto`,
    package: packageName,
    syntax: 'proto3',
    dependency: [anyFile.proto.name],
    // Files hold paths and stack traces in whatever encoding their author's machine had.
    options: { features: { utf8Validation: Utf8Validation.NONE } },
    messageType,
    enumType: Object.entries(enums).map(([name, values]) => ({
      name,
      value: Object.entries(values).map(([valueName, number]) => ({ name: valueName, number })),
    })),
  });
  return createFileRegistry(file, () => anyFile);
}
