import { once } from 'node:events';

/** Made-up credentials, and a closed loopback port for any call that a test has not provided for. */
export function useDummyAccount() {
  Object.assign(process.env, {
    AWS_REGION: 'us-east-1',
    AWS_ACCESS_KEY_ID: 'dummy-id',
    AWS_SECRET_ACCESS_KEY: 'dummy-secret',
    AWS_ENDPOINT_URL: 'http://127.0.0.1:9',
  });
}

export function awsError(name, httpStatusCode = 400) {
  return Object.assign(new Error(name), { name, $metadata: { httpStatusCode } });
}

export async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
}

export function close(server) {
  server.closeAllConnections();
  return new Promise((resolve) => server.close(resolve));
}
