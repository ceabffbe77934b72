const path = require('node:path');
const { paths } = require('./tsconfig.json').compilerOptions;

module.exports = {
  testMatch: ['<rootDir>/**/test/**/*.test.ts'],
  // What CI has no time for: see docs/contributing.md.
  testPathIgnorePatterns: ['/node_modules/', ...(process.env.FULL_SIZE ? [] : ['\\.full\\.test\\.ts$'])],
  modulePathIgnorePatterns: ['/dist/', '/\\.nx/'],
  // Tests run on the source. Those of the built packages start a Node process of their own.
  moduleNameMapper: Object.fromEntries(
    Object.entries(paths).map(([name, [source]]) => [`^${name}$`, path.join(__dirname, source)]),
  ),
  transform: {
    '\\.(ts|mjs)$': ['@swc/jest', { jsc: { parser: { syntax: 'typescript' }, target: 'es2022' } }],
  },
  // Without this, each use of a global such as Math goes through the sandbox's slow lookup.
  sandboxInjectedGlobals: ['Math'],
  maxWorkers: '100%',
  testSequencer: '<rootDir>/tools/scripts/jest-order.cjs',
  testTimeout: 120_000,
  reporters: ['default', '<rootDir>/tools/scripts/jest-total.cjs'],
};
