// Every attribute of an op is honoured, refused, or listed as having no effect on results.
import type { NamedAttrs } from '@isotensor/core';
import type { PaddleOp } from './program-desc';
import type { PaddleRow } from './row';

const WITHOUT_EFFECT = new Set(
  [
    // Where the op came from.
    'op_role op_role_var op_namescope op_callstack op_device',
    // Paddle's predictor sets this on every op.
    'is_test',
    // Which device and library compute it.
    'use_cudnn use_mkldnn use_onednn mkldnn_data_type onednn_data_type force_cpu place_type use_addto',
    'workspace_size_MB exhaustive_search x_data_format y_data_format @ENABLE_CACHE_RUNTIME_CONTEXT@',
    // What such a library needs to compute it in int8, where we keep to float32.
    'use_quantizer with_quant_attr out_threshold force_fp32_output scale_x scale_y scale_out',
    'Scale_x Scale_y Scale_in Scale_in_eltwise Scale_out Scale_weights',
    // The settings of fused activations, which are themselves refused.
    'fuse_alpha fuse_beta fuse_brelu_threshold',
  ].flatMap((names) => names.split(' ')),
);

/** Paddle's optimiser merges ops by setting these. In a model as it was exported, they are off. */
function isUnusedFusion(name: string, value: unknown): boolean {
  return /^fused?_/.test(name) && (value === false || (value as string | unknown[])?.length === 0);
}

/** The attributes that a row asks for, with their defaults. */
export function checkedAttributes({ attrs }: PaddleOp, row: PaddleRow): NamedAttrs {
  for (const [name, value] of attrs) {
    const isHarmless = WITHOUT_EFFECT.has(name) || row.ignored?.includes(name) || isUnusedFusion(name, value);
    if (isHarmless) continue;
    if (!Object.hasOwn(row.attrs, name)) throw new Error(`the attribute ${name} is not supported`);
    if (value === undefined) throw new Error(`the attribute ${name} must be a plain value`);
  }
  const known: NamedAttrs = {};
  for (const [name, attr] of Object.entries(row.attrs)) {
    if (attrs.has(name)) attr.check(name, attrs.get(name));
    else if (attr.required) throw new Error(`the attribute ${name} is missing`);
    known[name] = attrs.get(name) ?? attr.defaultValue;
  }
  return known;
}
