import { languageOf } from '../../../clients/web/diff/languages.ts';
import { linesOf } from '../../../clients/web/diff/lines.ts';
import { tokenize } from '../../../clients/web/diff/tokenize.ts';

async function scopesOf(raw) {
  const lines = linesOf('a.go', { oldStart: 1, newStart: 1, heading: '', lines: raw }, 0);
  const tokens = await tokenize(lines[0].block, languageOf('a.go'));
  return lines.map((line) => tokens.get(line)?.[0].scope);
}

test('a comment opened on one side does not colour the other', async () => {
  expect(await scopesOf(['-/* off', '-return', '+return'])).toEqual(['hljs-comment', 'hljs-comment', 'hljs-keyword']);
});

test('a minified line stays plain and its neighbours do not', async () => {
  expect(await scopesOf([`+${'a+'.repeat(5000)}`, '+return'])).toEqual([undefined, 'hljs-keyword']);
});
