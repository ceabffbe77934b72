// The flags of TensorFlow.js 4.22, and what each is until it is set.
import { disableDebugMode, enableDebugMode } from '@isotensor/core';
import { isBrowser } from '../helpers/device';
import type { Environment, FlagValue } from './environment';

const all = (value: FlagValue, prefix: string, names: string): Record<string, FlagValue> =>
  Object.fromEntries(names.split(/\s+/).map((name) => [prefix + name, value]));

/** Apps set these to tune TensorFlow.js's backends. Ours tune themselves, so a flag only keeps its value. */
const TUNING: Record<string, FlagValue> = {
  ...all(
    false,
    '',
    `WRAP_TO_IMAGEBITMAP CANVAS2D_WILL_READ_FREQUENTLY_FOR_GPU USE_SETTIMEOUTCUSTOM SOFTWARE_WEBGL_ENABLED
     WEBGL2_ISNAN_CUSTOM ENGINE_COMPILE_ONLY KEEP_INTERMEDIATE_TENSORS`,
  ),
  ...all(
    false,
    'WEBGL_',
    `CHECK_NUMERICAL_PROBLEMS FORCE_F16_TEXTURES DISJOINT_QUERY_TIMER_EXTENSION_RELIABLE USE_SHAPES_UNIFORMS
     EXP_CONV AUTO_SQUARIFY_NARROW_TEXTURE_SHAPE`,
  ),
  ...all(
    false,
    'WEBGPU_',
    `USE_LOW_POWER_GPU USE_PROFILE_TOOL USE_NAIVE_CONV2D_DEBUG CONV_SEPARATE_IM2COL_SHADER ENGINE_COMPILE_ONLY`,
  ),
  ...all(true, 'WEBGPU_', 'CPU_FORWARD USE_NAIVE_CONV2D_TRANSPOSE IMPORT_EXTERNAL_TEXTURE'),
  ...all(-1, 'WEBGL_', 'DELETE_TEXTURE_THRESHOLD FLUSH_THRESHOLD'),
  ...all(-1, 'WEBGPU_', 'MATMUL_PROGRAM_TYPE THRESHOLD_TO_INCREASE_WORKGROUPS_FOR_MATMUL'),
  CPU_HANDOFF_SIZE_THRESHOLD: 128,
  TOPK_K_CPU_HANDOFF_THRESHOLD: 128,
  TOPK_LAST_DIM_CPU_HANDOFF_SIZE_THRESHOLD: 100_000,
  WASM_HAS_SIMD_SUPPORT: true,
  WEBGL_CPU_FORWARD: true,
  WEBGL_DISJOINT_QUERY_TIMER_EXTENSION_VERSION: 0,
  WEBGL_MAX_SIZE_FOR_NARROW_TEXTURE: Infinity,
  // The least that WebGL 2 promises.
  WEBGL_MAX_TEXTURE_SIZE: 2048,
  WEBGL_MAX_TEXTURES_IN_SHADER: 16,
  WEBGL_SIZE_UPLOAD_UNIFORM: 4,
  WEBGPU_CPU_HANDOFF_SIZE_THRESHOLD: 1000,
  WEBGPU_DEFERRED_SUBMIT_BATCH_SIZE: 15,
  WEBGPU_PRINT_SHADER: '',
};

const TRUE_WITH_WEBGL =
  `BUFFER_SUPPORTED PACK PACK_NORMALIZATION PACK_CLIP PACK_DEPTHWISECONV PACK_BINARY_OPERATIONS
   PACK_UNARY_OPERATIONS PACK_ARRAY_OPERATIONS PACK_IMAGE_OPERATIONS PACK_REDUCE PACK_CONV2DTRANSPOSE
   LAZILY_UNPACK CONV_IM2COL RENDER_FLOAT32_CAPABLE RENDER_FLOAT32_ENABLED DOWNLOAD_FLOAT_ENABLED
   FENCE_API_ENABLED`.split(/\s+/);

function isBrowserOf(agent: RegExp, vendor: RegExp): boolean {
  const nav: Navigator | undefined = globalThis.navigator;
  return agent.test(nav?.userAgent ?? '') && vendor.test(nav?.vendor ?? '');
}

export function registerFlags(environment: Environment): void {
  const detected: Record<string, () => FlagValue> = {
    IS_BROWSER: isBrowser,
    IS_NODE: () =>
      (globalThis as { process?: { versions?: { node?: string } } }).process?.versions?.node != null,
    IS_CHROME: () => isBrowserOf(/Chrome/, /Google/),
    IS_SAFARI: () => isBrowserOf(/Safari/, /Apple/),
    IS_TEST: () => false,
    PROD: () => false,
    DEPRECATION_WARNINGS_ENABLED: () => true,
    TENSORLIKE_CHECK_SHAPE_CONSISTENCY: () => !environment.getBool('PROD'),
    CHECK_COMPUTATION_FOR_ERRORS: () => environment.getBool('DEBUG'),
    WASM_HAS_MULTITHREAD_SUPPORT: () => typeof SharedArrayBuffer === 'function',
    WEBGL_VERSION: () => ('WebGL2RenderingContext' in globalThis ? 2 : 0),
    HAS_WEBGL: () => environment.getNumber('WEBGL_VERSION') > 0,
  };
  for (const [name, value] of Object.entries(TUNING)) detected[name] = () => value;
  for (const name of TRUE_WITH_WEBGL) detected[`WEBGL_${name}`] = () => environment.getBool('HAS_WEBGL');
  for (const [name, detect] of Object.entries(detected)) environment.registerFlag(name, detect);
  environment.registerFlag(
    'DEBUG',
    () => false,
    (isOn) => (isOn ? enableDebugMode : disableDebugMode)(),
  );
}
