import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import { exchange } from './loopback.ts';
import { PROJECT, REGION } from './names.ts';

const HOW_TO_INSTALL = 'The cloud suite needs moto. Run .ci/install-python-tools, which puts it in .cache/venv.';

/** moto's server ends with this process, however this process ends. */
export async function startMoto(env = {}) {
  const child = spawn('python3', [join(PROJECT, 'test/cloud/rig/serve-moto.py')], {
    env: {
      PATH: [join(PROJECT, '.cache/venv/bin'), process.env.PATH].join(delimiter),
      HOME: process.env.HOME,
      AWS_EC2_METADATA_DISABLED: 'true',
      ...env,
    },
  });
  let stderr = '';
  child.stderr.on('data', (chunk) => {
    stderr = (stderr + chunk).slice(-2000);
  });
  const ended = once(child, 'close').catch((error) => {
    stderr = error.message;
  });
  const port = await Promise.race([once(createInterface(child.stdout), 'line'), ended.then(() => undefined)]);
  if (!port) throw new Error(`${HOW_TO_INSTALL}\n\n${stderr}`);
  const url = `http://127.0.0.1:${port[0]}`;

  /** moto tells services apart by the credential's scope, and checks no signature. */
  async function send(service, method, path, headers = {}, body = '') {
    const authorization = `AWS4-HMAC-SHA256 Credential=rig/20270101/${REGION}/${service}/aws4_request, SignedHeaders=host, Signature=0`;
    const reply = await exchange(url, { method, path, headers: { authorization, ...headers } }, body);
    if (reply.status >= 300) throw new Error(`moto refused ${headers['x-amz-target'] ?? path}: ${reply.body}${stderr}`);
    return reply.body.toString();
  }

  return {
    url,
    send,
    /** A call in AWS's JSON protocol. */
    async call(service, target, input) {
      const headers = { 'content-type': 'application/x-amz-json-1.0', 'x-amz-target': target };
      return JSON.parse(await send(service, 'POST', '/', headers, JSON.stringify(input)));
    },
    async close() {
      child.kill('SIGKILL');
      await ended;
    },
  };
}
