import { bundledDependencies } from './test/support/bundle-dependencies.mjs';

/** Slower suites, which `npm run test:integration` runs so that `npm test` stays quick. */
export const INTEGRATION = [
  '/test/(hosts|git-remote|infra)/',
  '/test/cli/(modes|post|remote|review|memory|interrupt)\\.test',
  '/test/(budget/cap|fold/lookalikes|e2e/command-line)\\.test',
  '/test/mcp/(tools|waiting)\\.test',
];

/** The promises under faults, load and hostile input, which `npm run test:faults` runs. */
export const FAULTS = '/test/(simulation|processes|load|fuzz|steering|histories)/';

export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts', '**/*.test.tsx'],
  testPathIgnorePatterns: ['<rootDir>/test/(cloud|web|editor|package)/', FAULTS, ...INTEGRATION],
  extensionsToTreatAsEsm: ['.ts', '.tsx', '.md'],
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023', experimental: { keepImportAttributes: true } } }],
    '\\.tsx$': ['@swc/jest', { jsc: { target: 'es2023', transform: { react: { runtime: 'automatic' } } } }],
    '\\.md$': '<rootDir>/test/support/markdown-transform.cjs',
  },
  moduleNameMapper: { ...bundledDependencies, '\\.css$': '<rootDir>/test/support/no-styles.cjs' },
  setupFiles: ['<rootDir>/test/support/clean-environment.ts'],
  globals: { TEST_RUN_PID: process.pid },
  globalSetup: '<rootDir>/test/support/bundle-dependencies.mjs',
  globalTeardown: '<rootDir>/test/support/teardown.ts',
  maxWorkers: '100%',
  testTimeout: 60_000,
};
