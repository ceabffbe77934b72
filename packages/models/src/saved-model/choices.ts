// Which of a SavedModel's graphs, and which of that graph's signatures.
import type { FormatOptions } from '../format';
import type { Message } from './messages';

export const INIT_SIGNATURE = '__saved_model_init_op';
const NOT_TO_CALL = [INIT_SIGNATURE, '__saved_model_train_op'];

const tagsOf = (graph: Message<'MetaGraphDef'>): string[] => [...new Set(graph.metaInfoDef?.tags)].sort();

export function chooseGraph(
  { metaGraphs }: Message<'SavedModel'>,
  { tags }: FormatOptions,
): Message<'MetaGraphDef'> {
  if (metaGraphs.length === 0) throw new Error('the SavedModel has no graph');
  if (!tags && metaGraphs.length === 1) return metaGraphs[0];
  const wanted = [...new Set(tags ?? ['serve'])].sort();
  const chosen =
    metaGraphs.find((graph) => JSON.stringify(tagsOf(graph)) === JSON.stringify(wanted)) ??
    (tags ? undefined : metaGraphs.find((graph) => tagsOf(graph).includes('serve')));
  if (chosen) return chosen;
  const offered = metaGraphs.map((graph) => `[${tagsOf(graph)}]`).join(', ');
  throw new Error(`no graph has the tags [${wanted}]. Give one of these as the option 'tags': ${offered}`);
}

export function signaturesOf({
  signatureDef,
}: Message<'MetaGraphDef'>): Map<string, Message<'SignatureDef'>> {
  return new Map(Object.entries(signatureDef).filter(([name]) => !NOT_TO_CALL.includes(name)));
}

/** `undefined` where there is none to prefer, and the user names the outputs instead. */
export function chooseSignature(
  graph: Message<'MetaGraphDef'>,
  { signature: name, outputs }: FormatOptions,
): Message<'SignatureDef'> | undefined {
  const signatures = signaturesOf(graph);
  const [only] = name === undefined && signatures.size === 1 ? signatures.values() : [];
  const chosen = signatures.get(name ?? 'serving_default') ?? only;
  if (!chosen) {
    if (name === undefined && outputs) return undefined;
    const offered = [...signatures.keys()].sort().map((key) => `'${key}'`);
    const advice =
      offered.length > 0
        ? `Give one of these as the option 'signature': ${offered.join(', ')}`
        : "It has none at all. Save it with signatures, or name nodes in the option 'outputs'.";
    throw new Error(`there is no signature '${name ?? 'serving_default'}'. ${advice}`);
  }
  for (const [key, info] of [...Object.entries(chosen.inputs), ...Object.entries(chosen.outputs)]) {
    if (!info.name)
      throw new Error(`the signature's '${key}' is sparse or composite, and only tensors are supported`);
  }
  return chosen;
}
