import type { BlobStore } from '../../../shared/contracts/ports/ports.ts';

/** What every BlobStore must do. `open` gives an empty one. */
export function blobContract(name, open) {
  describe(`${name} as a blob store`, () => {
    let blobs: BlobStore;
    beforeEach(async () => {
      blobs = await open();
    });

    const putAll = (keys) => Promise.all(keys.map((key) => blobs.put(key, Buffer.from(key))));
    const textOf = async (key) => Buffer.from(await blobs.get(key)).toString();
    const present = async (keys) => {
      const found = await Promise.all(keys.map((key) => blobs.has(key)));
      return keys.filter((_, at) => found[at]);
    };

    test('has nothing under a key that was never put', async () => {
      expect(await blobs.get('a/missing')).toBeUndefined();
      expect(await blobs.has('a/missing')).toBe(false);
    });

    test.each([0, 256])('gives back %i bytes of every value', async (length) => {
      const bytes = Uint8Array.from({ length }, (_, at) => at);
      await blobs.put('a/B-1_2.bin', bytes);
      expect([...(await blobs.get('a/B-1_2.bin'))]).toEqual([...bytes]);
      expect(await blobs.has('a/B-1_2.bin')).toBe(true);
    });

    test('keeps a blob apart from a folder of the same name', async () => {
      await putAll(['a/b']);
      expect(await blobs.has('a')).toBe(false);
      await putAll(['a']);
      expect([await textOf('a'), await textOf('a/b')]).toEqual(['a', 'a/b']);
      await blobs.delete('a');
      expect(await present(['a', 'a/b'])).toEqual(['a/b']);
    });

    test('deletes a folder, and nothing that merely starts with its name', async () => {
      const keys = ['a/b', 'a/c/d', 'a', 'ab/c'];
      await putAll(keys);
      for (const target of ['a/', 'missing/', 'missing']) await blobs.delete(target);
      expect(await present(keys)).toEqual(['a', 'ab/c']);
    });

    test('shows readers a whole version while it is replaced', async () => {
      const versions = ['a', 'b', 'c', 'd'].map((letter) => letter.repeat(600_000));
      await blobs.put('big', Buffer.from(versions[0]));
      let writing = true;
      const writes = Promise.all(versions.slice(1).map((text) => blobs.put('big', Buffer.from(text)))).finally(() => {
        writing = false;
      });
      while (writing) expect(versions.indexOf(await textOf('big'))).not.toBe(-1);
      await writes;
      expect(versions.indexOf(await textOf('big'))).toBeGreaterThan(0);
    });

    test.each(['', '/', '.', 'a/..', 'a/../', 'a/../b', 'a/./b', '/a', 'a//b', 'a\\b', 'a b', 'a\n', 'é'])(
      'refuses the key %j',
      async (key) => {
        for (const method of ['get', 'has', 'put', 'delete']) {
          await expect(blobs[method](key, new Uint8Array())).rejects.toMatchObject({ code: 'invalid_request' });
        }
      },
    );
  });
}
