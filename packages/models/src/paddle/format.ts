// A PaddlePaddle inference model: a program, and beside it one file of parameters or a file for each.
import { inFile, type ModelFiles } from '../files/model-files';
import type { Format } from '../format';
import type { Weight } from '../model-data';
import { leadingFields } from '../protobuf/leading-fields';
import { importProgram } from './import-program';
import { decodeParameters, type Parameter } from './parameters';
import { decodeProgram } from './program-desc';

const KIND = 'parameter file';

/** The first block starts with its own number and its parent's. */
function isProgram(start: Uint8Array): boolean {
  const [block] = leadingFields(start, 1);
  const [own, parent] = leadingFields(block?.bytes, 2);
  return block?.number === 1 && own?.number === 1 && !own.bytes && parent?.number === 2 && !parent.bytes;
}

function decodeFile(path: string, bytes: Uint8Array, parameters: readonly Parameter[]): [string, Weight][] {
  try {
    return decodeParameters(bytes, parameters);
  } catch (cause) {
    throw inFile(KIND, path, cause);
  }
}

async function readParameters(
  parameters: readonly Parameter[],
  files: ModelFiles,
): Promise<[string, Weight][]> {
  if (parameters.length === 0) return [];
  const { mainName = '' } = files;
  const paired = `${mainName.replace(/\.pdmodel$/i, '') || 'inference'}.pdiparams`;
  if (mainName === '__model__' || mainName === 'model') {
    for (const path of ['__params__', 'params', paired]) {
      const bytes = await files.readIfPresent(path, KIND);
      if (bytes) return decodeFile(path, bytes, parameters);
    }
    const paths = parameters.map(([name]) => name);
    const contents = await files.readAll(paths, KIND);
    return contents.flatMap((bytes, i) => decodeFile(paths[i], bytes, [parameters[i]]));
  }
  return decodeFile(paired, await files.read(paired, KIND), parameters);
}

export const paddleModel: Format = {
  name: 'PaddlePaddle inference model',
  mainNames: ['inference.pdmodel', 'model.pdmodel', '__model__'],
  extensions: ['.pdmodel'],
  recognizes: isProgram,
  async read(main, files) {
    const program = decodeProgram(main);
    const parameters = [...program.declarations]
      .filter(([, { isParameter }]) => isParameter)
      .sort(([a], [b]) => (a < b ? -1 : 1));
    return importProgram(program, new Map(await readParameters(parameters, files)));
  },
};
