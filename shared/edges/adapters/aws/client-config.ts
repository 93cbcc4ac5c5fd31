/** Region, credentials and endpoints are left to the SDK's own variables. */
export const CLIENT_CONFIG = {
  // The default of three gives up on a throttled table within a second.
  maxAttempts: 6,
  // The SDK would otherwise wait on a silent connection until the function is killed.
  requestHandler: { connectionTimeout: 3000, socketTimeout: 10_000 },
} as const;
