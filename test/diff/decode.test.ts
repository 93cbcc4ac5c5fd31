import { execFileSync } from 'node:child_process';
import iconv from 'iconv-lite';
import { decodeText } from '../../shared/diff/decode.ts';
import { parsePatch } from '../../shared/diff/parse-patch.ts';
import { createBranch } from '../support/repository.ts';

const source = (text) => `int main() {\n  puts("${text}");\n}\n`;
const CHINESE = '这是一个用于计算订单总价的函数，如果用户没有登录就返回错误，我们在这里不会处理其他的情况。';

test.each([
  ['utf8', 'café 日本語'],
  ['utf16le', 'café 日本語'],
  ['utf16be', 'café 日本語'],
  ['latin1', 'café'],
  ['latin1', 'Größe ändern, © José'],
  ['windows-1252', '“it’s 5 €”'],
  ['gbk', CHINESE],
  ['shift_jis', '合計を計算する'],
  ['windows-1251', 'Эта функция вычисляет общую сумму заказа и возвращает ошибку, если пользователь не вошел'],
])('decodes %s: %s', async (encoding, text) => {
  expect(await decodeText(iconv.encode(source(text), encoding, { addBOM: true }))).toBe(source(text));
});

test.each([
  ['gbk', '中文'],
  ['gbk', '的'],
  ['big5', '計算總價'],
  ['euc-kr', '안녕'],
  ['shift_jis', '表示'],
  ['windows-1251', 'на'],
  ['iso-8859-2', 'zażółć gęślą'],
])('never garbles %s that is too short to tell: %s', async (encoding, text) => {
  expect([source(text), undefined]).toContain(await decodeText(iconv.encode(source(text), encoding)));
});

test('a binary file has no text', async () => {
  expect(await decodeText(Buffer.from('PNG\0\x01'))).toBeUndefined();
});

test('each file of a patch, and each side of a file, has its own encoding', async () => {
  const { dir } = createBranch(
    { converted: iconv.encode('café\n', 'latin1') },
    {
      converted: 'café\n',
      gbk: iconv.encode(`${CHINESE}\n`, 'gbk'),
      noise: Buffer.from([0x81, 0xff, 0x8d, 0xff, 0x0a]),
      sjis: iconv.encode('ソースを表示する\n', 'shift_jis'),
    },
  );
  expect(await parsePatch(execFileSync('git', ['diff', 'main'], { cwd: dir, env: process.env }))).toMatchObject([
    { path: 'converted', hunks: [{ lines: ['-café', '+café'] }] },
    { path: 'gbk', hunks: [{ lines: [`+${CHINESE}`] }] },
    { path: 'noise', content: 'undecodable', additions: 1, hunks: [] },
    { path: 'sjis', hunks: [{ lines: ['+ソースを表示する'] }] },
  ]);
});
