// Files that people take for a model that we read. Each is told by its content, and refused with the way forward.
import { leadingFields } from './protobuf/leading-fields';
import { isTable } from './saved-model/table';

interface ForeignFormat {
  readonly what: string;
  readonly advice: string;
  readonly extensions: readonly string[];
  recognizes(bytes: Uint8Array): boolean;
}

/** A test of the first bytes, each taken for a character. */
function starts(pattern: RegExp): ForeignFormat['recognizes'] {
  return (bytes) => pattern.test(String.fromCharCode(...bytes.subarray(0, 512)));
}

/** A version, and then text about the producer, the graph, or the sets of operators. */
function isOnnx(bytes: Uint8Array): boolean {
  const [first, second] = leadingFields(bytes, 2);
  return first?.number === 1 && !first.bytes && second?.number >= 2 && second.number <= 8;
}

/** A MetaGraphDef: a description, and then a graph with nodes. */
function isMetaGraph(bytes: Uint8Array): boolean {
  const [first, second] = leadingFields(bytes, 2);
  const holdsList = (message?: Uint8Array): boolean => Boolean(leadingFields(message, 1)[0]?.bytes);
  return first?.number === 1 && second?.number === 2 && holdsList(first.bytes) && holdsList(second.bytes);
}

const TO_SAVED_MODEL = 'Export the model as a SavedModel';
const NAME_THE_MODEL = "Name the model's own file, or its folder";

export const FOREIGN_FORMATS: readonly ForeignFormat[] = [
  {
    what: 'a TensorFlow Lite model',
    advice: 'Use the SavedModel or the frozen graph that it was made from',
    extensions: ['.tflite'],
    recognizes: starts(/^[^]{4}TFL3/),
  },
  {
    what: 'a Keras HDF5 file',
    advice: `${TO_SAVED_MODEL}, with model.export(folder)`,
    extensions: ['.h5', '.hdf5'],
    recognizes: starts(/^\x89HDF\r\n/),
  },
  {
    what: 'a Keras archive',
    advice: `${TO_SAVED_MODEL}, with model.export(folder)`,
    extensions: ['.keras'],
    recognizes: starts(/^PK[^]{28}(metadata\.json|config\.json|model\.weights\.h5)/),
  },
  {
    what: 'a PyTorch file',
    advice: TO_SAVED_MODEL,
    extensions: ['.pt', '.pth'],
    recognizes: starts(/^PK[^]{28}[^/]*\/(data\.pkl|data\/|version|code\/)/),
  },
  {
    what: 'an archive',
    advice: 'Unpack it first',
    extensions: ['.zip', '.tar', '.gz', '.tgz'],
    recognizes: (bytes) => (bytes[0] === 0x1f && bytes[1] === 0x8b) || starts(/^PK|^[^]{257}ustar/)(bytes),
  },
  {
    what: "a PaddlePaddle 3 program in JSON (Paddle's PIR)",
    advice: 'Export a .pdmodel, with FLAGS_enable_pir_api=0',
    extensions: ['inference.json'],
    recognizes: starts(/^\s*\{\s*"base_code"/),
  },
  {
    what: 'the parameters of a PaddlePaddle model',
    advice: NAME_THE_MODEL,
    extensions: [],
    recognizes: (bytes) => starts(/^\0{16}[^]\0{3}/)(bytes) && bytes[20] === 8,
  },
  {
    what: 'a file of tensors without a graph',
    advice: NAME_THE_MODEL,
    extensions: ['.safetensors', '.gguf'],
    recognizes: starts(/^(\x93NUMPY|GGUF|[^]{4}\0{4}\{\s*")/),
  },
  { what: 'the index of a checkpoint', advice: NAME_THE_MODEL, extensions: [], recognizes: isTable },
  { what: 'an ONNX model', advice: TO_SAVED_MODEL, extensions: ['.onnx'], recognizes: isOnnx },
  {
    what: 'the .meta file of a training checkpoint',
    advice: `${TO_SAVED_MODEL}, or freeze it`,
    extensions: ['.meta'],
    recognizes: isMetaGraph,
  },
];
