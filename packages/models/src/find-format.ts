// Which file of a source is the model, and which format it has.
import { MissingFile } from './files/folder';
import type { ModelFiles } from './files/model-files';
import { refuseStandIn } from './files/stand-ins';
import { FOREIGN_FORMATS } from './foreign-formats';
import type { Format, FormatOptions } from './format';
import { FORMATS } from './formats';

/** Enough of a file to tell its format. */
const START_BYTES = 2 ** 18;

const mainNames = (): string[] => FORMATS.flatMap((format) => format.mainNames);

function hasExtension(name: string, { extensions }: Pick<Format, 'extensions'>): boolean {
  return extensions.some((extension) => name.toLowerCase().endsWith(extension));
}

function recognized(bytes: Uint8Array): Format | undefined {
  return FORMATS.find((format) => format.recognizes(bytes.subarray(0, START_BYTES)));
}

function some(names: readonly string[]): string {
  return names.slice(0, 5).join(', ') + (names.length > 5 ? ', ...' : '');
}

async function chooseMain(files: ModelFiles, listed: readonly string[]): Promise<string> {
  const usual = mainNames().find((name) => listed.includes(name));
  if (usual) return usual;
  // macOS leaves a ._model.pb beside each file that it copies.
  const names = listed.filter((name) => !name.startsWith('.')).sort();
  const candidates = names.filter((name) => FORMATS.some((format) => hasExtension(name, format)));
  const models: string[] = [];
  for (const name of candidates) if (recognized(await files.peek(name, START_BYTES))) models.push(name);
  if (models.length > 1) throw new Error(`the folder has several models. Name one of them: ${some(models)}`);
  // Reading a file that is no model of ours tells what it is instead.
  const foreign = names.find((name) => FOREIGN_FORMATS.some((format) => hasExtension(name, format)));
  const main = models[0] ?? foreign ?? (candidates.length === 1 ? candidates[0] : undefined);
  if (main !== undefined) return main;
  const content = names.length > 0 ? `It has ${some(names)}` : 'It is empty';
  throw new Error(`the folder has no model.json, saved_model.pb or other model. ${content}`);
}

/** A server does not list its files, so it is asked for each of the usual names. */
async function askForMain(files: ModelFiles, names: readonly string[]): Promise<Uint8Array> {
  let first: unknown;
  for (const name of names) {
    try {
      return await files.readMain(name);
    } catch (error) {
      if (!(error instanceof MissingFile)) throw error;
      first ??= error;
    }
  }
  files.mainName = names[0];
  throw first;
}

async function askServer(files: ModelFiles): Promise<Uint8Array> {
  const { mainName } = files;
  if (mainName === undefined) return askForMain(files, mainNames());
  try {
    return await files.readMain(mainName);
  } catch (error) {
    // The URL of a folder is often written without its last slash.
    const leave = error instanceof MissingFile && !/\.[a-z]\w*$/i.test(mainName) && files.enter(mainName);
    if (!leave) throw error;
    return askForMain(files, mainNames()).catch((inner: unknown) => {
      if (!(inner instanceof MissingFile)) throw inner;
      leave();
      throw error;
    });
  }
}

/** The bytes of the file that the source names, or else of the model in the folder that it names. */
export async function readMainFile(files: ModelFiles): Promise<Uint8Array> {
  if (!files.canPeek) return askServer(files);
  const name = (files.mainName ??= await chooseMain(files, (await files.list()) ?? []));
  // A large file of another format is refused before all of it is read.
  const start = await files.peek(name, START_BYTES);
  refuseStandIn(start);
  formatOf(start, name);
  return files.readMain(name);
}

/** The format that the content has. Failing that, the one that the name claims, whose reader can tell what is wrong. */
export function formatOf(main: Uint8Array, name = ''): Format {
  if (main.length === 0) throw new Error('the file is empty');
  const format = recognized(main);
  if (format) return format;
  const foreign = FOREIGN_FORMATS.find((candidate) => candidate.recognizes(main));
  if (foreign) throw new Error(`it is ${foreign.what}, which cannot be loaded. ${foreign.advice}.`);
  const claimed =
    FORMATS.find((candidate) => candidate.mainNames.includes(name)) ??
    FORMATS.find((candidate) => hasExtension(name, candidate));
  if (claimed) return claimed;
  const known = [...new Set(FORMATS.map((candidate) => candidate.name))].join(', ');
  throw new Error(`it has none of the formats that can be loaded (${known})`);
}

export function checkOptions({ name, options: honoured = [] }: Format, options: FormatOptions): void {
  const { signature = 'serving_default' } = options;
  if (signature !== 'serving_default' && !honoured.includes('signature')) {
    throw new Error(`there is no signature '${signature}'. A ${name} has only 'serving_default'.`);
  }
  for (const option of ['tags', 'inputs', 'outputs'] as const) {
    const names = options[option];
    if (names === undefined) continue;
    if (!honoured.includes(option)) throw new Error(`the option '${option}' does not apply to a ${name}`);
    if (!Array.isArray(names) || names.some((item) => typeof item !== 'string')) {
      throw new Error(`the option '${option}' must be an array of strings`);
    }
  }
}
