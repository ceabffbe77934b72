// A MetaGraphDef and the files beside it, as the one graph that the importer takes.
import type { ModelFiles } from '../files/model-files';
import type { FormatOptions } from '../format';
import type { Weight } from '../model-data';
import { toDataType, toShape } from '../tensorflow/attribute-values';
import type { NodeDef } from '../tensorflow/graph-def';
import { ancestors, freePrefix, nodeOfInput } from '../tensorflow/node-walk';
import type { StoredGraph } from '../tensorflow/stored-graph';
import { readBundle } from './bundle';
import { chooseSignature, INIT_SIGNATURE, signaturesOf } from './choices';
import { type Message, messages } from './messages';
import { byName, type Restores, traceRestore } from './restore-op';

type MetaGraph = Message<'MetaGraphDef'>;
type Nodes = ReadonlyMap<string, Message<'NodeDef'>>;

const READS_FILES = /^(InitializeTableFromTextFile(V2)?|ReadFile)$/;

/** TensorFlow 2 names the init op in a signature, and TensorFlow 1 in one of two collections. */
function initOpsOf({ signatureDef, collectionDef }: MetaGraph): readonly string[] {
  const named = signatureDef[INIT_SIGNATURE]?.outputs[INIT_SIGNATURE]?.name;
  if (named) return [named];
  return (collectionDef.saved_model_main_op ?? collectionDef.legacy_init_op)?.nodeList?.value ?? [];
}

/** The path of each asset, by the node that is to give it. */
function assetPathsOf({ assetFileDef, collectionDef }: MetaGraph, nodes: Nodes): Map<string, string> {
  const packed = collectionDef.saved_model_assets?.anyList?.value ?? [];
  const assets =
    assetFileDef.length > 0
      ? assetFileDef
      : packed.map(({ value }) => messages.decode('AssetFileDef', value));
  return new Map(
    assets.map(({ tensorInfo, filename = '' }) => [
      nodeOfInput(tensorInfo?.name ?? '', nodes),
      `assets/${filename}`,
    ]),
  );
}

function checkVariable({ name, attr }: Message<'NodeDef'>, { dtype, shape }: Weight): void {
  const [wantedType, wanted] = [toDataType(attr.dtype?.type) ?? dtype, toShape(attr.shape?.shape)];
  // Old graphs write an empty shape for an unknown one.
  const fits =
    !wanted?.length ||
    (wanted.length === shape.length && wanted.every((size, i) => size < 0 || size === shape[i]));
  if (wantedType === dtype && fits) return;
  throw new Error(
    `the variable '${name}' is ${wantedType} [${wanted ?? ''}], but the checkpoint has ${dtype} [${shape}] for it`,
  );
}

/** The values of the variables, and the nodes that put back the content of tables. */
async function restore(
  { variables, tables }: Restores,
  nodes: Nodes,
  files: ModelFiles,
): Promise<{ values: Map<string, Weight>; constants: Map<string, Weight>; imports: NodeDef[] }> {
  const weights = (
    await readBundle(files, [...variables.values(), ...[...tables.values()].flat()])
  ).reverse();
  const next = (): Weight => weights.pop() as Weight;
  const values = new Map(Array.from(variables.keys(), (name) => [name, next()]));
  for (const [name, weight] of values) checkVariable(nodes.get(name) as Message<'NodeDef'>, weight);

  const prefix = freePrefix('checkpoint', nodes.keys());
  const constants = new Map<string, Weight>();
  const imports = Array.from(tables.keys(), (table, i) => {
    const [keys, entries] = [`${prefix}${i}/keys`, `${prefix}${i}/values`];
    constants.set(keys, next()).set(entries, next());
    return { name: `${prefix}${i}`, op: 'LookupTableImportV2', input: [table, keys, entries] };
  });
  return { values, constants, imports };
}

export async function readMetaGraph(
  meta: MetaGraph,
  files: ModelFiles,
  options: FormatOptions,
): Promise<StoredGraph> {
  const graph = meta.graphDef;
  if (!graph) throw new Error('the SavedModel has no graph');
  const [nodes, signature, initOps] = [byName(graph.node), chooseSignature(meta, options), initOpsOf(meta)];

  // A checkpoint also holds the state of the optimizer, often twice the size of the model, which no signature reads.
  const fetched = [...signaturesOf(meta).values()].flatMap(({ outputs }) => Object.values(outputs));
  const used = ancestors(
    [...fetched.map(({ name = '' }) => name), ...initOps, ...(options.outputs ?? [])],
    nodes,
  );
  const onlyUsed = <Value>(all: Map<string, Value>): Map<string, Value> =>
    new Map([...all].filter(([name]) => used.has(name)));

  const restoreOp = meta.saverDef?.restoreOpName;
  const { variables = new Map(), tables = new Map() } = restoreOp
    ? traceRestore(graph, nodes, restoreOp)
    : {};
  const restores = { variables: onlyUsed(variables), tables: onlyUsed(tables) };
  const { values, constants, imports } = await restore(restores, nodes, files);

  const assetPaths = assetPathsOf(meta, nodes);
  for (const [name, path] of assetPaths) {
    constants.set(name, { shape: [], dtype: 'string', values: () => [new TextEncoder().encode(path)] });
  }
  // Most assets are for the user's own code, or for nobody, and a model runs without them.
  const readsFiles = [graph.node, ...(graph.library?.function.map(({ nodeDef }) => nodeDef) ?? [])].some(
    (list) => list.some(({ op = '' }) => READS_FILES.test(op)),
  );
  const paths = readsFiles ? [...new Set(onlyUsed(assetPaths).values())] : [];
  const assets = new Map((await files.readAll(paths, 'asset')).map((bytes, i) => [paths[i], bytes]));

  const kept = (graph.node as readonly NodeDef[]).filter(({ name }) => !constants.has(name));
  const added = Array.from(constants.keys(), (name) => ({ name, op: 'Const' }));
  return {
    graphDef: { ...graph, node: [...kept, ...added, ...imports] },
    weights: constants,
    signature,
    variables: values,
    initializers: [...imports.map(({ name }) => name), ...initOps.map((name) => nodeOfInput(name, nodes))],
    assets,
  };
}
