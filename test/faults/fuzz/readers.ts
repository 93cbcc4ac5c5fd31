// Readers of text, for the benchmark's search for input that takes more than linear time.

import { repoNameFromUrl } from '../../../shared/core/base/repo-name.ts';
import { decodeText } from '../../../shared/core/diff/decode.ts';
import { parsePatch } from '../../../shared/core/diff/parse-patch.ts';
import { maskText } from '../../../shared/core/secrets/mask.ts';
import { matchGlobs } from '../../../shared/core/settings/globs.ts';
import { parseSettings } from '../../../shared/core/settings/settings.ts';
import { disarmQuickActions } from '../../../shared/edges/adapters/gitlab/quick-actions.ts';
import { splitImports } from '../../../shared/pipeline/fold/imports.ts';
import { loosenessOf } from '../../../shared/pipeline/fold/spacing.ts';
import { tokenize } from '../../../shared/pipeline/fold/tokens.ts';
import { ReadAnswer } from '../../../shared/pipeline/reviewer/answers.ts';
import { parseAnswer } from '../../../shared/pipeline/reviewer/parse-answer.ts';
import { loadGeneratedAttribute } from '../../../shared/pipeline/triage/attributes.ts';
import { parseAllowList, requireAllowed } from '../../../shared/service/deployment/allow-list.ts';
import { parseCommand } from '../../../shared/service/hosts/commands.ts';
import { codeBlock, prose } from '../../../shared/service/report/markdown/escape.ts';
import { EDIT, PATCH_WORDS, SOURCE_WORDS, SOURCES, YAML_WORDS } from './samples.ts';
import { URL_WORDS } from './targets/addresses.ts';
import { SECRET_WORDS, triageEdit } from './targets/content.ts';
import { MARKDOWN_WORDS } from './targets/messages.ts';
import { snapshotOf } from './targets/settings.ts';

export interface Reader {
  name: string;
  /** A word or two, many times over, takes the place of `§`. */
  frames: string[];
  words: string[];
  read(text: string): unknown;
}

const TOKEN_STARTS = ['ghp_', 'sk-', 'xoxb-', 'AKIA', 'ops_', 'glpat-', 'hvs.', 'SG.', '_authToken=', 'Bearer ', 'A'];

export const READERS: Reader[] = [
  {
    name: 'patch',
    frames: [
      '§',
      `${EDIT}§`,
      'diff --git §x\n',
      '--- §\n+++ §\n@@ -1 +1 @@\n-a\n+b\n',
      'Binary files § differ\n',
      'Submodule §',
    ],
    words: [...PATCH_WORDS, ...' /"\\\r\na', ' and ', ' b/', EDIT],
    read: (text) => parsePatch(Buffer.from(text)),
  },
  {
    name: 'legacy text',
    frames: ['§\xe9'],
    words: [...'a \n\xe9\x82\xb1\x92'],
    read: (text) => decodeText(Buffer.from(text, 'latin1')),
  },
  {
    name: 'settings',
    frames: ['§', 'ignore: §'],
    words: [...YAML_WORDS, ...'\n\ta"', 'a: 1\n'],
    read: (text) => parseSettings(text, 'The file'),
  },
  {
    name: 'glob on a long path',
    frames: ['§'],
    words: [...'a/.b'],
    read: matchGlobs(['**/a/**/a/**/a/**/c', '*a*a*a*a*a*c', '{a,b}*{a,b}*.c']),
  },
  {
    name: '.gitattributes',
    frames: ['§ linguist-generated', 'a §'],
    words: [...'a*/[]{}, "\n\\', '**/', 'linguist-generated', '{a,b}', 'a linguist-generated\n'],
    async read(text) {
      const files = [{ path: 'a/aaaaaaaaaaaaaaaaaaaaaaaa.b', oldPath: null }];
      (await loadGeneratedAttribute(snapshotOf({ '.gitattributes': text }), files))(files[0].path);
    },
  },
  ...['a.ts', '.env'].map((path) => ({
    name: `masks in ${path}`,
    frames: ['§', 'password = §', '-----BEGIN PRIVATE KEY-----\n§'],
    words: [...SECRET_WORDS, ...TOKEN_STARTS, ...' \n"-_./1', 'password="a1b2c3d4e5" '],
    read: (text: string) => maskText(path, text),
  })),
  ...['yarn.lock', 'package-lock.json', 'a.md', 'a.kt', ...Object.keys(SOURCES)].map((path) => ({
    name: `triage of ${path}`,
    frames: ['§!', '// §!'],
    words: [...SOURCE_WORDS, '\t', 'A', '://', 'git@', '<<<<<<< a\n'],
    read: (text: string) => triageEdit(path, SOURCES[path] ?? 'a\n', `${text}\n${SOURCES[path] ?? ''}`),
  })),
  {
    name: 'triage of a path',
    frames: ['§x'],
    words: [...'/._-aA', 'docs/', 'test/', 'bad/', '.env', 'tsconfig', 'authenticat'],
    read: (path) => triageEdit(path, 'a', 'b'),
  },
  {
    name: 'folding',
    frames: ['§!', 'import §!'],
    words: [...SOURCE_WORDS, 'r#', 'return ', 'use a', 'import {\n', '@"'],
    read(text) {
      const rows = text.split('\n').map((row, line) => ({ text: row, line, above: '' }));
      tokenize(rows, true);
      splitImports('a.go', rows);
      for (const path of ['a.js', 'a.go', 'a.rs', 'a.cs']) loosenessOf(path, text);
    },
  },
  {
    name: 'model answer',
    frames: ['§', '```json§x'],
    words: [...'[{"\n a', '```'],
    read: (text) => parseAnswer(ReadAnswer, text),
  },
  {
    name: 'comment',
    frames: ['§x', '/winnow dismiss §', '<!--§'],
    words: [...MARKDOWN_WORDS, '```suggestion:-0+0\n'],
    read: (text) => [parseCommand(text), prose(text), codeBlock(text), disarmQuickActions(text)],
  },
  {
    name: 'address',
    frames: ['§', 'https://§', 'https://git.example/§'],
    words: [...URL_WORDS, 'a'],
    read: (text) => [repoNameFromUrl(text), requireAllowed(parseAllowList('https://git.example/a', 'LIST'), text)],
  },
];
