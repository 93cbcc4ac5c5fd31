import base from './jest.config.js';

export default {
  ...base,
  roots: ['<rootDir>/test/cloud'],
  testPathIgnorePatterns: [],
  testTimeout: 300_000,
  verbose: true,
};
