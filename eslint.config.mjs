import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import globals from 'globals';
import ts from 'typescript-eslint';

// What each package may import: ours by their Nx tag, others by name.
const boundaries = {
  core: { ours: [], others: [] },
  kernels: { ours: ['core'], others: [] },
  'backend-cpu': { ours: ['core', 'kernels'], others: [] },
  graph: { ours: ['core'], others: [] },
  models: { ours: ['core', 'graph'], others: [] },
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
    files: ['**/src/**/*.ts'],
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': ['error', { depConstraints }],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
];
