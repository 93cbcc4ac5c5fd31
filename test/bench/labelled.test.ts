import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { labelledTrials } from '../../bench/quality/labelled.ts';
import { scratchDir } from '../support/scratch.ts';

const comment = { path: 'a.go', side: 'left', from_line: 3, to_line: 4, category: 'Defect' };
const entry = { case: 'one', repo: 'pallets/flask', base: 'b', head: 'h', labels: [comment] };

function load(entries, categories = []) {
  const clones = scratchDir();
  const file = join(clones, 'labels.json');
  mkdirSync(join(clones, 'pallets/flask'), { recursive: true });
  writeFileSync(file, JSON.stringify(entries));
  return labelledTrials({ file, clones, selectors: [], categories });
}

test('takes the commits from the file, or else from the list of cases', () => {
  const [own, listed] = load([entry, { case: 'ord-flask-5', labels: [] }]);
  expect(own.prepare('')).toMatchObject({ base: 'b', head: 'h' });
  expect(own.labels[0].places).toEqual([{ path: 'a.go', side: 'old', startLine: 3, endLine: 4 }]);
  expect(listed.prepare('').head).toMatch(/^[0-9a-f]{40}$/);
});

test('keeps only the categories asked for', () => {
  const entries = [{ ...entry, labels: [comment, { ...comment, category: 'Style' }] }];
  expect(load(entries, ['Defect'])[0].labels.map(({ note }) => note)).toEqual(['Defect']);
  expect(() => load(entries, ['Speed'])).toThrow('Defect, Style');
});

test.each([
  [{ labels: [{ ...comment, to_line: 1 }] }, '[0].labels[0]'],
  [{ head: undefined }, 'go together'],
  [{ repo: 'not/cloned' }, 'needs a clone of not/cloned'],
])('refuses %j', (change, message) => {
  expect(() => load([{ ...entry, ...change }])).toThrow(message);
});
