import { childrenOf, rootOf, sharesOf } from '../../../clients/web/coverage/folder-tree.ts';
import { tileBoxes } from '../../../clients/web/coverage/tile-boxes.ts';

const file = (path, additions = 10, disposition = 'reviewed') => ({ path, additions, deletions: 0, disposition });
const outline = (entry) => childrenOf(entry).map(({ kind, name, weight }) => `${kind} ${name} ${weight}`);

test('folders with nothing else in them are one step, and the largest entry is first', () => {
  const root = rootOf([file('src/a.ts'), file('src/main/java/A.java', 30), file('src/main/java/B.java')]);
  expect(root.name).toBe('src/');
  expect(outline(root)).toEqual(['folder main/java/ 40', 'file a.ts 10']);
});

test('a file that became a folder is both', () => {
  expect(outline(rootOf([file('a', 20), file('a/b')]))).toEqual(['file a 20', 'folder a/ 10']);
});

test('entries too small to draw share a tile, which is large enough to press', () => {
  const root = rootOf([file('lock', 90_000), file('a.ts'), file('logo.png', 0)]);
  expect(outline(root)).toEqual(['file lock 90000', 'group 2 others 11']);
  const [, { box }] = tileBoxes(childrenOf(root), 1000, 380);
  expect(box.width * box.height).toBeGreaterThan(24 * 24);
});

test('each of 20,000 files in one folder is reached once, through levels that fit a picture', () => {
  const files = Array.from({ length: 20_000 }, (_, index) => file(`flat/${index}.ts`, 1 + (index % 7)));
  let widest = 0;
  const reach = (entry) => {
    if (entry.kind === 'file') return entry.files;
    const children = childrenOf(entry);
    widest = Math.max(widest, children.length);
    return children.flatMap(reach);
  };
  const reached = reach(rootOf(files));
  expect([reached.length, new Set(reached).size]).toEqual([20_000, 20_000]);
  expect(widest).toBeLessThanOrEqual(125);
});

test('the legend counts files and true lines', () => {
  expect(sharesOf([file('a', 0, 'opaque'), file('b'), file('c', 5)])).toMatchObject([
    { disposition: 'reviewed', files: 2, lines: 15 },
    { disposition: 'opaque', files: 1, lines: 0 },
  ]);
});
