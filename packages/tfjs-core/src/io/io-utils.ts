// What TensorFlow.js's other packages import from `dist/io/io_utils`.
export { concatenateArrayBuffers, concatenateTypedArrays } from './composite-array-buffer';
export { decodeWeights, decodeWeightsStream } from './decode-weights';
export { encodeWeights } from './encode-weights';
export {
  getModelArtifactsForJSON,
  getModelArtifactsForJSONSync,
  getModelArtifactsInfoForJSON,
  getModelJSONForModelArtifacts,
  getWeightSpecs,
} from './model-json';
export { arrayBufferToBase64String, base64StringToArrayBuffer, basename, stringByteLength } from './text';
export { getFloat16Decoder } from './weight-encodings';
