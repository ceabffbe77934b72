// A SavedModel of TensorFlow 1 or 2: saved_model.pb, with variables/ and assets/ beside it.
import type { ModelFiles } from '../files/model-files';
import { decodeText } from '../files/text';
import type { Format, FormatOptions } from '../format';
import type { ModelData } from '../model-data';
import { leadingFields } from '../protobuf/leading-fields';
import { leadingName } from '../protobuf/leading-name';
import { importStored } from '../tensorflow/import-stored';
import { chooseGraph } from './choices';
import { type Message, messages } from './messages';
import { readMetaGraph } from './meta-graph';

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

async function importSaved(
  model: Message<'SavedModel'>,
  files: ModelFiles,
  options: FormatOptions,
): Promise<ModelData> {
  return importStored(await readMetaGraph(chooseGraph(model, options), files, options), options);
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
  read: async (main, files, options) => importSaved(messages.decode('SavedModel', main), files, options),
};

export const textSavedModel: Format = {
  ...common,
  mainNames: ['saved_model.pbtxt'],
  recognizes: (start) => ['saved_model_schema_version', 'meta_graphs'].includes(leadingName(start) ?? ''),
  read: async (main, files, options) =>
    importSaved(messages.parse('SavedModel', decodeText(main)), files, options),
};
