import { isActive } from '../../../shared/core/review/transitions.ts';
import { WinnowClient } from '../../../shared/edges/client/client.ts';
import { patchAdding } from '../../support/patches.ts';
import { canMount, sizeLimit, smallDisk } from './disks.ts';
import { fillUp } from './full-disk.ts';
import { eventually, withRig } from './rig.ts';

describe('on a small disk', () => {
  beforeAll(() => {
    if (!canMount()) throw new Error('These tests mount a small disk. They need unshare, nsenter and user namespaces.');
  });

  test.each([
    { kilobytes: 8, isFresh: true },
    { kilobytes: 0 },
    { kilobytes: 120, holdsTemporary: true },
    { kilobytes: 0, atCall: 2 },
    { kilobytes: 0, atCall: 4 },
  ])('a review that runs out of room at %j fails cleanly', async (point) => {
    expect(await fillUp(smallDisk, point)).toBe(true);
  });

  test('a server reports it, still reads, and works again without a restart', async () => {
    const disk = await smallDisk();
    await withRig({}, async (rig) => {
      const env = { WINNOW_HOME: `${disk.dir}/home` };
      const server = rig.start(['serve', '--port', '0'], { env, through: disk.through(rig.cwd) });
      try {
        await eventually('it serves', () => server.output.stdout.endsWith('\n'));
        const [baseUrl, token] = server.output.stdout.split('\n');
        const client = new WinnowClient({ baseUrl, token });
        const review = async (branch) => {
          const { id } = await client.submit({
            branch,
            source: { kind: 'patch', patch: patchAdding({ [branch]: 'x' }) },
          });
          await eventually('it ends', async () => !isActive((await client.get(id, { wait: 5 })).state));
          return client.get(id);
        };
        const earlier = await review('earlier');
        await eventually('its notice is stored', async () => (await client.inbox()).items.length > 0);

        disk.leave(0);
        const upload = client.upload('example.com/acme/shop', Buffer.alloc(2 ** 21));
        await expect(upload).rejects.toMatchObject({ code: 'storage_full' });
        expect(await client.get(earlier.id)).toEqual(earlier);

        disk.clear();
        const { answer } = rig.api;
        rig.api.answer = (call) => {
          disk.leave(0);
          return answer(call);
        };
        await expect(review('cut')).rejects.toMatchObject({ code: 'storage_full' });

        rig.api.answer = answer;
        disk.clear();
        expect(await review('cut')).toMatchObject({ state: 'approved', iteration: 2 });
      } finally {
        server.child.kill();
        await server.done;
      }
    }).finally(disk.close);
  });
});

test.each([{ kilobytes: 16 }, { kilobytes: 300, isFresh: true }])(
  'a review that meets a limit on file size at %j fails cleanly',
  async (point) => {
    expect(await fillUp(sizeLimit, point)).toBe(true);
  },
);
