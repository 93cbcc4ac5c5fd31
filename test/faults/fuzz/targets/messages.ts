// What models and commenters write, and what we write back.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import { disarmQuickActions } from '../../../../shared/edges/adapters/gitlab/quick-actions.ts';
import { ConfirmAnswer, ReadAnswer } from '../../../../shared/pipeline/reviewer/answers.ts';
import { parseAnswer } from '../../../../shared/pipeline/reviewer/parse-answer.ts';
import { runTool } from '../../../../shared/pipeline/reviewer/tools.ts';
import { parseCommand } from '../../../../shared/service/hosts/commands.ts';
import { marker, markerOf } from '../../../../shared/service/hosts/markers.ts';
import { packState, readPostedState } from '../../../../shared/service/hosts/posted-state.ts';
import { code, codeBlock, literal, prose } from '../../../../shared/service/report/markdown/escape.ts';
import { printableLine } from '../../../../shared/service/report/printable.ts';
import { AWKWARD, mutated, mutatedJson, oneOf, phrase } from '../mutate.ts';
import type { Target } from '../target.ts';
import { snapshotOf } from './settings.ts';

const suspicion = { path: 'a.ts', line: 1, title: 'Wrong', severity: 'High' };
const finding = { ...suspicion, side: 'new', evidence: 'a', body: 'It fails.', replacement: null };
const ANSWERS = [
  { candidates: [{ ...suspicion, concern: '', category: 'bug' }], summaries: [{ path: 'a.ts', summary: 'Edits.' }] },
  { verdicts: [{ candidate: 1, basis: 'Traced.', verdict: 'confirmed', finding }] },
];

const SECRET = 'a1B2c3D4e5F6g7H8';
export const TOOL_SOURCES = {
  snapshot: async () =>
    snapshotOf({ 'src/a.ts': 'one\ntwo\n', '.env': `KEY=${SECRET}\n`, [`${'a'.repeat(200)}.md`]: '' }),
  diffs: async () => new Map([['src/a.ts', [{ oldStart: 1, newStart: 1, heading: '', lines: ['+two'] }]]]),
  renames: async () => new Map(),
};
const toolCall = fc.oneof(
  fc.tuple(fc.constant('read'), mutatedJson([{ path: '.env', startLine: 1, endLine: 9, side: 'old' }])),
  fc.tuple(fc.constant('grep'), mutatedJson([{ text: 'KEY', glob: '**/*', context: 2 }])),
  fc.tuple(oneOf(['read_diff', 'log', 'constructor']), mutatedJson([{ path: 'src/a.ts' }])),
  fc.tuple(
    fc.constant('glob'),
    phrase([...AWKWARD, ...'a[]{}(),!?|+']).map((pattern) => JSON.stringify({ pattern })),
  ),
);

export const MARKDOWN_WORDS = [
  ...'`*_[]()<>&|~#!-+=:.\\/ \n\ta1@',
  '``',
  '```',
  '    ',
  '<b>',
  '<!--',
  '&lt;',
  '1. ',
  'http://a',
];
const markup = phrase([...MARKDOWN_WORDS, '\r', '\u2028']);
const render = (markdown: string) => renderToStaticMarkup(createElement(Markdown, null, markdown));
const tagsIn = (markdown: string) => [...render(markdown).matchAll(/<(\w+)/g)].map(([, tag]) => tag);
const STATE = {
  commit: 'abc',
  round: 2,
  seen: { at: '2024', ids: ['1'] },
  threadsAgree: true,
  issues: [],
  files: [],
  approvedFiles: [],
  sightings: [],
};

export const messageTargets: Target[] = [
  {
    name: "a model's answer counts only if it is JSON of the right shape, with nothing after it",
    runs: 600,
    inputs: fc.tuple(
      mutated(mutatedJson(ANSWERS), [...'{}[],:"'], 1),
      oneOf(['§', '```json\n§\n```', 'Sure! §', '§ But no.']),
    ),
    check([json, frame]) {
      const text = frame.replace('§', () => json);
      const schema = json.includes('verdicts') ? ConfirmAnswer : ReadAnswer;
      const answer = parseAnswer(schema, text);
      if (!answer) return false;
      assert.doesNotMatch(frame, /But/);
      assert.deepEqual(parseAnswer(schema, JSON.stringify(answer)), answer);
    },
  },
  {
    name: 'a tool answers any arguments, and shows no secret',
    runs: 1000,
    inputs: toolCall,
    async check([name, json]) {
      const { text, isError } = await runTool(name, json ? JSON.parse(json) : undefined, TOOL_SOURCES);
      assert.ok(text !== '' && text.isWellFormed() && !text.includes(SECRET));
      return !isError;
    },
  },
  {
    name: 'a command is only ever what a comment begins with',
    runs: 2000,
    inputs: mutated(
      ['/winnow approve Looks right', '/winnow dismiss `0a1b2c3d`: meant', '/winnow review security', '/winnow cancel'],
      ['> ', '/winnow ', 'approve ', ':', '`', '-', '1'],
    ),
    check(body) {
      const command = parseCommand(body);
      if (!command || 'invalid' in command) return false;
      assert.match(body, new RegExp(`^\\s*/winnow:?[ \\t]*${command.name}(?![\\p{L}\\p{N}_-])`, 'iu'));
      if ('reason' in command) assert.ok(command.reason.trim() !== '' && body.includes(command.reason));
    },
  },
  {
    name: "a marker gives its fields back, and only in Winnow's own comment",
    runs: 250,
    inputs: fc.array(phrase([...AWKWARD, '-->', '%0041', 'a']), { minLength: 1 }),
    check(fields) {
      const body = marker('issue', ...fields);
      assert.equal(body.indexOf('--', 4), body.length - 3);
      assert.deepEqual(markerOf('issue', { isOwn: true, body }), fields);
      assert.equal(markerOf('issue', { isOwn: false, body }), undefined);
    },
  },
  {
    name: "an edited summary's state is dropped, or is a whole state",
    runs: 250,
    inputs: mutated([marker('summary', 'full', packState(STATE, 1000))], [...'Aa0._ ']),
    check(body) {
      const state = readPostedState([{ isOwn: true, body }], 'full');
      if (!state) return false;
      assert.deepEqual(Object.keys(state), Object.keys(STATE));
    },
  },
  {
    name: 'escaped text renders as text',
    runs: 250,
    inputs: markup,
    check(text) {
      const shown = printableLine(text).trim();
      if (shown === '') return false;
      assert.equal(
        render(literal(text)).replaceAll('\u200b', ''),
        renderToStaticMarkup(createElement('p', null, shown)),
      );
      assert.deepEqual(tagsIn(code(text)), ['p', 'code']);
      assert.deepEqual(tagsIn(`${codeBlock(text)}\nafter`), ['pre', 'code', 'p']);
      assert.deepEqual(
        tagsIn(prose(text)).filter((tag) => tag !== 'p' && tag !== 'code'),
        [],
      );
    },
  },
  {
    name: 'no line that we post is a GitLab quick action',
    runs: 1000,
    inputs: phrase(['/merge', '/approve ', '\n', '\r', ' ', '```', '`', 'a']),
    check(text) {
      assert.doesNotMatch(disarmQuickActions(text), /^\/(?:merge|approve)(?:\s|$)/m);
    },
  },
];
