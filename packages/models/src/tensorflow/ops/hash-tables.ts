import * as tf from '@isotensor/core';
import { withContext } from '../../error-context';
import type { State } from '../../model-data';
import { toByteString } from '../byte-strings';
import { isWideType } from '../integer-types';
import { type Args, attribute, input } from '../params';
import { Handle } from '../resources/handle';
import { LookupTable, tableAt, type TableType } from '../resources/lookup-table';
import { columnOf, linesOf } from '../resources/vocabulary';
import { type Assets, type OpRow, rows } from '../row';
import { done } from './fragments';

const table = input.tensor(0);
const keys = input.tensor(1);
const entries = { table, keys, values: input.tensor(2) };
const types = {
  keyType: attribute.dtype('key_dtype'),
  valueType: attribute.dtype('value_dtype'),
  storedType: attribute.type('value_dtype'),
};
const shaped = { ...types, valueShape: attribute.shape('value_shape', []) };

// The importer reads these, to tell which nodes are one table.
const SHARING = ['container', 'shared_name', 'use_node_name_sharing'];

function stateOf(
  args: Args<typeof types, never> & Pick<TableType, 'valueShape' | 'isMutable'>,
  assets: Assets,
): State {
  const type = { ...args, isWide: isWideType(args.storedType) };
  if (type.keyType !== 'int32' && type.keyType !== 'string')
    throw new Error('keys must be integers or strings');
  if (type.valueType === 'complex64') throw new Error('values cannot be complex');
  if (type.valueShape.some((size) => size < 0)) throw new Error('the shape of the values must be known');
  return { create: () => Handle.on(new LookupTable(type, assets)) };
}

function withEntries(tfOpNames: string, method: 'import' | 'insert'): OpRow[] {
  return rows(tfOpNames, {
    params: entries,
    isEffect: true,
    run({ table, keys, values }) {
      tableAt(table)[method](keys, values);
      return done();
    },
  });
}

const textFile = {
  table,
  file: input.tensor(1),
  keyIndex: attribute.int('key_index'),
  valueIndex: attribute.int('value_index'),
  lineCount: attribute.int('vocab_size', -1),
  delimiter: attribute.bytes('delimiter', Uint8Array.of(9)),
  offset: attribute.int('offset', 0),
};

function fillFromFile(args: Args<typeof textFile, tf.Tensor>): tf.Tensor {
  const table = tableAt(args.table);
  const name = String(args.file.dataSync()[0]);
  const bytes = table.asset(name);
  withContext(`the asset '${name}'`, () => {
    const lines = linesOf(bytes, args.lineCount);
    const format = { delimiter: toByteString(args.delimiter), offset: args.offset };
    table.fill(
      columnOf(lines, args.keyIndex, table.type.keyType, format),
      columnOf(lines, args.valueIndex, table.type.valueType, format),
    );
  });
  return done();
}

export const hashTable = [
  rows('HashTable HashTableV2', {
    params: types,
    ignored: SHARING,
    state: (args, assets) => stateOf({ ...args, valueShape: [], isMutable: false }, assets),
  }),
  rows('MutableHashTable MutableHashTableV2 MutableHashTableOfTensors MutableHashTableOfTensorsV2', {
    params: shaped,
    ignored: SHARING,
    state: (args, assets) =>
      stateOf({ ...args, valueShape: args.valueShape ?? [-1], isMutable: true }, assets),
  }),
  withEntries('InitializeTable InitializeTableV2', 'import'),
  withEntries('LookupTableImport LookupTableImportV2', 'import'),
  withEntries('LookupTableInsert LookupTableInsertV2', 'insert'),
  rows('InitializeTableFromTextFile InitializeTableFromTextFileV2', {
    dlOpName: 'initializeTable',
    params: textFile,
    isEffect: true,
    run: fillFromFile,
  }),
  rows('LookupTableRemoveV2', {
    params: { table, keys },
    isEffect: true,
    run({ table, keys }) {
      tableAt(table).remove(keys);
      return done();
    },
  }),
  rows('LookupTableFind LookupTableFindV2', {
    params: { table, keys, fallback: input.tensor(2) },
    run: ({ table, keys, fallback }) => tableAt(table).find(keys, fallback),
  }),
  rows('LookupTableSize LookupTableSizeV2', {
    params: { table },
    run: ({ table }) => tf.scalar(tableAt(table).size, 'int32'),
  }),
  rows('LookupTableExport LookupTableExportV2', {
    params: { table },
    outputs: ['keys', 'values'],
    run: ({ table }) => tableAt(table).export(),
  }),
].flat();
