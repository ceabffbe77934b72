import type { ModelFiles } from '../files/model-files';
import { decodeText } from '../files/text';
import type { Format, FormatOptions } from '../format';
import type { ModelData } from '../model-data';
import { importStored } from '../tensorflow/import-stored';
import { chooseGraph } from './choices';
import { type Message, messages } from './messages';
import { readMetaGraph } from './meta-graph';

async function importSaved(
  model: Message<'SavedModel'>,
  files: ModelFiles,
  options: FormatOptions,
): Promise<ModelData> {
  return importStored(await readMetaGraph(chooseGraph(model, options), files, options), options);
}

export const readBinary: Format['read'] = async (main, files, options) =>
  importSaved(messages.decode('SavedModel', main), files, options);

export const readText: Format['read'] = async (main, files, options) =>
  importSaved(messages.parse('SavedModel', decodeText(main)), files, options);
