import { inFile, type ModelFiles } from '../files/model-files';
import type { ModelData, Weight } from '../model-data';
import { importProgram } from './import-program';
import { decodeParameters, type Parameter } from './parameters';
import { decodeProgram } from './program-desc';

const KIND = 'parameter file';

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

export async function readProgram(main: Uint8Array, files: ModelFiles): Promise<ModelData> {
  const program = decodeProgram(main);
  const parameters = [...program.declarations]
    .filter(([, { isParameter }]) => isParameter)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return importProgram(program, new Map(await readParameters(parameters, files)));
}
