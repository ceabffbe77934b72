import type { ModelFiles } from './files/model-files';
import type { ModelData } from './model-data';

/** The choices that a file may leave to its user. */
export interface FormatOptions {
  /** Which of a SavedModel's signatures to use. Without it, that is `serving_default`, or the only one. */
  readonly signature?: string;
  /** Which of a SavedModel's graphs to use. Without them, that is the one tagged `serve`, or the only one. */
  readonly tags?: readonly string[];
  /** The nodes of a TensorFlow graph that are the model's inputs. What leads up to them need not be supported. */
  readonly inputs?: readonly string[];
  /** The nodes of a TensorFlow graph that are the model's outputs, in place of those that its file suggests. */
  readonly outputs?: readonly string[];
}

/** A row of the table of formats. */
export interface Format {
  /** It follows "a" in errors. */
  readonly name: string;
  /** What its main file is usually called. These are looked for in a folder, and asked of a server. */
  readonly mainNames: readonly string[];
  /** How else the name of its main file may end. */
  readonly extensions: readonly string[];
  /** The options that it honours. The others are refused for it. */
  readonly options?: readonly (keyof FormatOptions)[];
  /** @param start the first bytes of a file, or all of them. */
  recognizes(start: Uint8Array): boolean;
  /** One that needs the protobuf library imports it only now, since that takes longer than most loads. */
  read(main: Uint8Array, files: ModelFiles, options: FormatOptions): Promise<ModelData>;
}
