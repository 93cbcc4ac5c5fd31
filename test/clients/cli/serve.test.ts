import { WinnowClient } from '../../../shared/edges/client/client.ts';
import { startMessagesApi } from '../../support/messages-api/server.ts';
import { scratchDir } from '../../support/scratch.ts';
import { startScriptedServer, startServe } from '../../support/serve.ts';
import { until } from '../../support/until.ts';
import { patchAdding, winnowIn } from '../../support/winnow-in.ts';

test('a signal stops the server under a running review and a long poll, and the review reads as interrupted', async () => {
  const api = await startMessagesApi({ answer: () => ({ fault: 'hang' }) });
  const WINNOW_HOME = scratchDir();
  const server = await startServe({ ...api.env, WINNOW_HOME, WINNOW_TOKEN: 'admin-key', WINNOW_URL: 'ignored' });
  try {
    expect((await fetch(`${server.url}/v1/reviews`)).status).toBe(401);
    const client = new WinnowClient({ baseUrl: server.url, token: 'admin-key', retryDelaysMs: [] });
    const { id } = await client.submit({ source: { kind: 'patch', patch: patchAdding('a.py') } });
    const poll = client.get(id, { wait: 25 }).catch(({ code }) => code);
    await until(() => api.calls.length > 0);

    expect(await server.stop('SIGINT')).toMatchObject({ status: 0, stdout: `${server.url}\n` });
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+$/);
    expect(await poll).toBe('unreachable');
    expect(await winnowIn(undefined, { WINNOW_HOME }).json(`review status ${id}`)).toMatchObject({
      state: 'cancelled',
      error: { code: 'interrupted' },
    });
  } finally {
    await server.stop('SIGKILL');
    await api.close();
  }
});

test('a port in use is one clear error', async () => {
  const other = await startScriptedServer(() => {});
  const { port } = new URL(other.url);
  const outcome = await winnowIn().run(`serve --port ${port}`).finally(other.close);
  expect(outcome).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(`Port ${port} is in use`) });
});
