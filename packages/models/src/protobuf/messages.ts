import { type DescMessage, type FileRegistry, fromBinary } from '@bufbuild/protobuf';
import { fromText } from '@bufbuild/protobuf/txtpb';
import { checkWire, MAX_NESTING, TooLarge } from './check-wire';
import { buildRegistry, type EnumTable, type FieldDescription, type MessageTable } from './descriptors';

interface Builtins {
  bool: boolean;
  bytes: Uint8Array;
  int64: bigint;
  uint64: bigint;
  string: string;
  Any: { readonly typeUrl: string; readonly value: Uint8Array };
}

type Single<Table extends MessageTable, Type> = Type extends keyof Table
  ? Decoded<Table, Type>
  : Type extends keyof Builtins
    ? Builtins[Type]
    : number;

type FieldValue<Table extends MessageTable, Field extends FieldDescription> = Field extends 'skipped'
  ? undefined
  : Field[1] extends `${infer Item}[]`
    ? readonly Single<Table, Item>[]
    : Field[1] extends `map<${infer Item}>`
      ? Readonly<Record<string, Single<Table, Item>>>
      : Single<Table, Field[1]> | undefined;

/** A message as it is read. Lists and maps are always there, and other fields only if the file has them. */
export type Decoded<Table extends MessageTable, Name extends keyof Table> = {
  readonly [Key in keyof Table[Name]]: FieldValue<Table, Table[Name][Key]>;
};

function explained<T>(what: string, read: () => unknown): T {
  try {
    return read() as T;
  } catch (cause) {
    if (cause instanceof TooLarge) throw cause;
    const { message } = cause as Error;
    const reason = /EOF|bounds|end of input|unterminated/.test(message)
      ? 'it ends in the middle of a value'
      : message.slice(0, 200);
    throw new Error(`the ${what} is damaged or cut short (${reason})`, { cause });
  }
}

/** The messages of one protobuf package, as far as we need them: `{ Path: { lengths: [2, 'float[]'] } }`. */
export class Messages<const Table extends MessageTable> {
  private built: FileRegistry | undefined;

  constructor(
    private readonly packageName: string,
    readonly table: Table,
    private readonly enums: EnumTable = {},
  ) {}

  /** Reads the binary format. Fields of bytes are views of `bytes`. */
  decode<Name extends keyof Table & string>(name: Name, bytes: Uint8Array): Decoded<Table, Name> {
    const [schema, options] = [this.schema(name), { readUnknownFields: false, recursionLimit: MAX_NESTING }];
    return explained(name, () => {
      checkWire(schema, bytes);
      return fromBinary(schema, bytes, options);
    });
  }

  /** Reads the text format. */
  parse<Name extends keyof Table & string>(name: Name, text: string): Decoded<Table, Name> {
    const [schema, options] = [this.schema(name), { registry: this.registry, recursionLimit: MAX_NESTING }];
    // Only a line feed ends a comment, which would otherwise swallow the lines that end in a bare carriage return.
    return explained(name, () => fromText(schema, text.replace(/\r(?!\n)/g, '\n'), options));
  }

  schema(name: keyof Table & string): DescMessage {
    return this.registry.getMessage(`${this.packageName}.${name}`) as DescMessage;
  }

  private get registry(): FileRegistry {
    return (this.built ??= buildRegistry(this.packageName, this.table, this.enums));
  }
}
