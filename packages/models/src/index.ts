export { loadModel } from './load-model';
export type { LoadOptions } from './load-model';
export type { Model, ModelTensorInfo } from './model';
export type { GraphDef, NodeDef } from './tensorflow/graph-def';
export { OperationMapper } from './tensorflow/operation-mapper';
export type { MappedGraph, MappedNode } from './tensorflow/operation-mapper';
export { opCategories } from './tensorflow/ops';
