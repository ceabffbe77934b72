import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import globals from 'globals';
import ts from 'typescript-eslint';

// What each package may import: ours by their Nx tag, others by name.
const boundaries = {
  core: { ours: [], others: [] },
  kernels: { ours: ['core'], others: [] },
  'backend-cpu': { ours: ['core', 'kernels'], others: ['koffi'] },
  'backend-webgl': { ours: ['core', 'kernels'], others: ['gl'] },
  'backend-webgpu': { ours: ['core', 'kernels'], others: ['webgpu'] },
  'backend-cuda': { ours: ['core', 'kernels'], others: ['koffi'] },
  graph: { ours: ['core'], others: [] },
  models: { ours: ['core', 'graph'], others: ['@bufbuild/protobuf', '@bufbuild/protobuf/*'] },
  cli: {
    ours: ['core', 'graph', 'models', 'backend-cpu', 'backend-webgl', 'backend-webgpu', 'backend-cuda'],
    others: ['cli-progress', 'commander', 'jpeg-js', 'pngjs'],
  },
  'tfjs-core': { ours: ['core', 'backend-cpu'], others: [] },
  tfjs: {
    ours: [
      'tfjs-core',
      'core',
      'graph',
      'models',
      'backend-cpu',
      'backend-webgl',
      'backend-webgpu',
      'backend-cuda',
    ],
    others: ['@tensorflow/tfjs-layers', '@tensorflow/tfjs-data', 'bmp-ts', 'jpeg-js', 'omggif', 'pngjs'],
  },
  conformance: { ours: ['core'], others: ['fast-check'] },
  tools: { ours: ['*'], others: ['*'] },
};

const depConstraints = Object.entries(boundaries).map(([sourceTag, { ours, others }]) => ({
  sourceTag,
  onlyDependOnLibsWithTags: ours,
  allowedExternalImports: others,
}));

export default [
  { ignores: ['**/dist/', '.nx/'] },
  js.configs.recommended,
  ...ts.configs.strict,
  {
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  { files: ['**/*.{mjs,cjs}'], languageOptions: { globals: globals.node } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  {
    // Synchronous functions load these libraries on first use, and users' bundlers must still see them.
    files: ['packages/tfjs/src/node/images/codecs.ts'],
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  {
    files: ['**/src/**/*.ts'],
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': ['error', { depConstraints }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    // These stand in for the CUDA driver or ask it about the device, through an interface that is not published.
    files: ['tools/src/{cuda-stand-in,gpu-report}/**/*.ts'],
    rules: {
      '@nx/enforce-module-boundaries': ['error', { depConstraints, allow: ['/backend-cuda/src/driver/'] }],
    },
  },
];
