// Files as editors, shells and other tools save them give the clean file's result.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readConfig, readExport, readPatch } from '../../../clients/cli/common/read-input.ts';
import { MemoryExport } from '../../../shared/contracts/api/memory-requests.ts';
import { parsePatch } from '../../../shared/core/diff/parse-patch.ts';
import { loadSettings } from '../../../shared/core/settings/load-settings.ts';
import { runCli } from '../../support/cli.ts';
import { createRepository } from '../../support/repository.ts';
import { scratchDir } from '../../support/scratch.ts';
import { PATCHES, SETTINGS } from './samples.ts';
import { snapshotOf } from './targets/settings.ts';

function saved(content) {
  const file = join(scratchDir(), 'My file (2).TXT');
  writeFileSync(file, content);
  return file;
}

const crlf = (text) => text.replaceAll('\n', '\r\n');
const powerShell = (text) => Buffer.from(`\ufeff${crlf(text)}`, 'utf16le');
const ANY_TEXT = {
  'with CRLF': crlf,
  'with CR': (text) => text.replaceAll('\n', '\r'),
  'with a BOM': (text) => `\ufeff${text}`,
  'by PowerShell': powerShell,
  'without its last newline': (text) => text.slice(0, -1),
  'between blank lines': (text) => `\n${text}\n  \n`,
};
const padded = (text) => text.replaceAll('\n', ' \n');

describe('a patch', () => {
  const read = async (content) => parsePatch(await readPatch(saved(content)));

  test.each(
    Object.entries({
      ...ANY_TEXT,
      'with a space after each line': padded,
      'with its trailing spaces trimmed': (text) => text.replace(/ +$/gm, ''),
    }),
  )('saved %s', async (_, save) => {
    for (const patch of PATCHES) expect(await read(save(patch))).toEqual(await read(patch));
  });

  test('keeps trailing spaces that are part of the change', async () => {
    const [file] = await read('--- a/x \n+++ b/x \n@@ -1 +1 @@\n-a\n+a \n');
    expect(file.hunks[0].lines).toEqual(['-a', '+a ']);
  });
});

describe('settings', () => {
  const load = async (input) => (await loadSettings({ files: [], ...input })).settings;

  test.each(
    Object.entries({
      ...ANY_TEXT,
      'with a space after each key': (text) => text.replaceAll(':\n', ': \n'),
      'with no-break spaces for indents': (text) => text.replace(/^ +/gm, (indent) => '\u00a0'.repeat(indent.length)),
      'between document markers': (text) => `---\n${text}...\n`,
      'with a severity in capitals': (text) => text.replace('high', 'High'),
      'with numbers in quotes': (text) => text.replaceAll('0.5', '"0.5"'),
    }),
  )('saved %s, as --config and as .winnow.yml', async (_, save) => {
    const clean = await load({ override: SETTINGS });
    expect(clean).toMatchObject({ maxCost: 0.5, requireHuman: ['billing/'] });
    expect(await load({ override: await readConfig(saved(save(SETTINGS))) })).toEqual(clean);
    expect(await load({ snapshot: snapshotOf({ '.winnow.yml': save(SETTINGS) }) })).toEqual(clean);
  });

  test('saved in Windows-1252 are refused as --config, unless only a comment is affected', async () => {
    await expect(readConfig(saved(Buffer.from(SETTINGS, 'latin1')))).rejects.toThrow('not UTF-8');
    const override = await readConfig(saved(Buffer.from('# José\nmaxCost: 2\n', 'latin1')));
    expect(await load({ override })).toMatchObject({ maxCost: 2 });
  });

  test('committed from PowerShell rule the review', async () => {
    const { dir, write } = createRepository({ '.winnow.yml': powerShell(SETTINGS), 'src/a.ts': 'a();\n' });
    write({ 'src/a.ts': 'console.log(1);\n' });
    const { status, stdout } = await runCli(['review', '--rules-only', '--format', 'json'], { cwd: dir });
    expect([status, JSON.parse(stdout).result.issues[0].body]).toEqual([1, expect.stringContaining('Café rules')]);
  });
});

describe('a memory export', () => {
  const createdAt = '2024-05-01T10:00:00.000Z';
  const clean = `${JSON.stringify({ version: 1, entries: [{ kind: 'principle', text: 'No café', createdAt }] }, null, 2)}\n`;
  const read = async (content) => MemoryExport.safeParse(await readExport(saved(content))).data;

  test.each(
    Object.entries({
      ...ANY_TEXT,
      'with local times': (text) => text.replace(createdAt, '2024-05-01T15:30:00+05:30'),
      'with a space in its times': (text) => text.replace('01T10', '01 10'),
    }),
  )('saved %s', async (_, save) => {
    expect(await read(save(clean))).toMatchObject({ entries: [{ text: 'No café', createdAt }] });
  });

  test('is refused in Windows-1252', async () => {
    await expect(read(Buffer.from(clean, 'latin1'))).rejects.toThrow('not UTF-8');
  });

  test.each(['2024-05-01T10:00:00', '01/05/2024', 'soon'])('is refused with the unclear time %s', async (time) => {
    expect(await read(clean.replace(createdAt, time))).toBeUndefined();
  });
});
