// What `@tensorflow/tfjs-converter` exports, on our own importer and compiler.
export { deregisterOp, registerOp } from './custom-ops';
export type { GraphNode, OpExecutor } from './custom-ops';
export { GraphModel } from './graph-model';
export type { IAttrValue, INameAttrList, INodeDef, ITensor, ITensorShape } from './graph-types';
export { loadGraphModel, loadGraphModelSync } from './load';

/** The version of TensorFlow.js's converter that this stands in for. */
export const version_converter = '4.22.0';
