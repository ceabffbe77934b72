// `@isotensor/models/internal`: what the drop-in for TensorFlow.js builds its models on. It is for our own
// packages of the same version alone, and may change in any release.
export { decodeText } from './files/text';
export { withFiles } from './files/with-files';
export { maskedCrc32c } from './saved-model/crc32c';
export { readSignatures } from './saved-model/formats';
export type { SignatureTensor } from './saved-model/signatures';
export { readAttr } from './tensorflow/attribute-values';
export { parseReference } from './tensorflow/graph-def';
export { nodeOfInput } from './tensorflow/node-walk';
export { modelInMemory } from './tfjs/in-memory';
export type { ModelInMemory } from './tfjs/in-memory';
export { registerOpenOp, unregisterOp } from './user-ops';
