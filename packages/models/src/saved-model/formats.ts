// A SavedModel of TensorFlow 1 or 2: saved_model.pb, with variables/ and assets/ beside it.
import type { Format } from '../format';
import { leadingFields } from '../protobuf/leading-fields';
import { leadingName } from '../protobuf/leading-name';
import type * as Signatures from './signatures';

/** A version and a graph. ONNX starts alike, but with the name of a program where the graph has its messages. */
function isSavedModel(start: Uint8Array): boolean {
  const [version, graph] = leadingFields(start, 2);
  const [first] = leadingFields(graph?.bytes, 1);
  return (
    version?.number === 1 &&
    !version.bytes &&
    graph?.number === 2 &&
    first?.number <= 7 &&
    Boolean(first.bytes)
  );
}

const common = {
  name: 'SavedModel',
  extensions: [],
  options: ['signature', 'tags', 'inputs', 'outputs'],
} as const;

export const binarySavedModel: Format = {
  ...common,
  mainNames: ['saved_model.pb'],
  recognizes: isSavedModel,
  read: async (...args) => (await import('./read')).readBinary(...args),
};

export const textSavedModel: Format = {
  ...common,
  mainNames: ['saved_model.pbtxt'],
  recognizes: (start) => ['saved_model_schema_version', 'meta_graphs'].includes(leadingName(start) ?? ''),
  read: async (...args) => (await import('./read')).readText(...args),
};

export const readSignatures: typeof Signatures.readSignatures = async (files) =>
  (await import('./signatures')).readSignatures(files);
