import { createHmac } from 'node:crypto';
import { expect, test } from '@jest/globals';
import { Notice } from '../../../shared/contracts/api/notice.ts';
import { requestAdding } from './requests.ts';

const SECRET = 'dummy-callback-secret';

export function noticeSuite(cloud) {
  const submit = (files) =>
    cloud.client.submit(requestAdding(files, { callback: { url: `${cloud.receiver.url}/hook`, secret: SECRET } }));

  test('a signed callback is repeated after a 503, though the review moves on, and EventBridge gets it once', async () => {
    const { receiver, calls, output, ended, client } = cloud;
    receiver.statuses.push(() => client.resubmit(JSON.parse(receiver.received[0].body).reviewId).then(() => 503));
    const { id } = await ended(await submit({ 'a.ts': 'BUG' }));

    const deliveries = receiver.received.splice(0).filter(({ body }) => JSON.parse(body).iteration === 1);
    expect(deliveries).toHaveLength(2);
    for (const { headers, body } of deliveries) {
      const [, time, signature] = /^t=(\d+),v1=(\w+)$/.exec(headers['winnow-signature']);
      expect(signature).toBe(createHmac('sha256', SECRET).update(`${time}.${body}`).digest('hex'));
    }
    const notice = Notice.parse(JSON.parse(deliveries[1].body));
    expect(notice).toMatchObject({ reviewId: id, state: 'changes_requested', openIssues: 1 });

    const events = calls.flatMap((call) => call.events ?? []).filter(({ Detail }) => Detail.includes(notice.id));
    expect(events).toMatchObject([{ EventBusName: output('EventBusName') }]);
    expect(JSON.parse(events[0].Detail)).toEqual(notice);
  });

  test('a callback that is refused is not repeated, and fails nothing', async () => {
    const { receiver, machine, client } = cloud;
    receiver.statuses.push(() => 410);
    const { id } = await submit({ 'a.ts': 'fine' });

    expect(await machine.settled()).toMatchObject([{ status: 'SUCCEEDED' }]);
    expect(receiver.received.splice(0)).toHaveLength(1);
    expect((await client.get(id)).state).toBe('approved');
  });
}
