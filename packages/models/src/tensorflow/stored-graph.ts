import type { Weight } from '../model-data';
import type { GraphDef } from './graph-def';

/** What each of TensorFlow's formats comes down to. No part of it has been checked against another. */
export interface StoredGraph {
  /** With its `library` of functions. */
  readonly graphDef: GraphDef;
  /** The values of the constants that do not hold their own, by node, in the graph and in its functions. */
  readonly weights: ReadonlyMap<string, Weight>;
  /** A SignatureDef. */
  readonly signature?: unknown;
  /** The values that a checkpoint gives to the graph's `VarHandleOp`, `VariableV2` and `Variable` nodes, by node. */
  readonly variables?: ReadonlyMap<string, Weight>;
  /** The nodes to run once, in this order, when the variables have their values. They need no feeds. */
  readonly initializers?: readonly string[];
  /** The files that ops may read, by the name that the graph's string constants give them. */
  readonly assets?: ReadonlyMap<string, Uint8Array>;
}
