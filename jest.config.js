import { bundledDependencies } from './test/support/bundle-dependencies.mjs';

export default {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: ['<rootDir>/test/cloud/'],
  extensionsToTreatAsEsm: ['.ts', '.md'],
  transform: {
    '\\.ts$': ['@swc/jest', { jsc: { target: 'es2023', experimental: { keepImportAttributes: true } } }],
    '\\.md$': '<rootDir>/test/support/markdown-transform.cjs',
  },
  setupFiles: ['<rootDir>/test/support/clean-environment.ts'],
  globals: { TEST_RUN_PID: process.pid },
  globalSetup: '<rootDir>/test/support/bundle-dependencies.mjs',
  moduleNameMapper: bundledDependencies,
  globalTeardown: '<rootDir>/test/support/teardown.ts',
  maxWorkers: '100%',
  testTimeout: 60_000,
};
