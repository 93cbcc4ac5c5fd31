// Jest reads `testTimeout` only from the top of its configuration, and each suite needs its own.
import { jest } from '@jest/globals';

jest.setTimeout(globalThis.TEST_SECONDS * 1000);
