// A GraphDef that holds its own weights.
import type { Format } from '../format';
import { leadingFields, type WireField } from '../protobuf/leading-fields';
import { leadingName } from '../protobuf/leading-name';

/** Other formats start with a list of messages too, but have no name of an op as their second field. */
function isNode({ number, bytes }: WireField): boolean {
  const op = leadingFields(bytes, 16).find((field) => field.number === 2)?.bytes;
  return number === 1 && /^[A-Za-z_][\w>.-]*$/.test(new TextDecoder().decode(op?.subarray(0, 256)));
}

const common = { name: 'frozen GraphDef', options: ['inputs', 'outputs'] } as const;

export const binaryGraph: Format = {
  ...common,
  mainNames: ['model.pb', 'frozen_inference_graph.pb'],
  extensions: ['.pb'],
  recognizes: (start) => leadingFields(start).some(isNode),
  read: async (main, _, options) => (await import('./read')).readBinary(main, options),
};

export const textGraph: Format = {
  ...common,
  mainNames: ['model.pbtxt'],
  extensions: ['.pbtxt', '.txtpb', '.textproto'],
  recognizes: (start) => ['node', 'library', 'versions'].includes(leadingName(start) ?? ''),
  read: async (main, _, options) => (await import('./read')).readText(main, options),
};
