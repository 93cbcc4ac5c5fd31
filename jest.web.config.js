import base from './jest.config.js';

export default {
  ...base,
  roots: ['<rootDir>/test/web'],
  testPathIgnorePatterns: [],
  // Each file runs a browser and a server of its own.
  maxWorkers: 2,
  testTimeout: 120_000,
};
