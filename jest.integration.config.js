import base, { INTEGRATION } from './jest.config.js';

export default {
  ...base,
  testMatch: undefined,
  testRegex: INTEGRATION.map((pattern) => `(?=${pattern}).*\\.test\\.ts$`),
  testPathIgnorePatterns: [],
};
