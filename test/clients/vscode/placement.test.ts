import fc from 'fast-check';
import { planFix } from '../../../clients/vscode/placement/fix.ts';
import { splitLines } from '../../../clients/vscode/placement/pattern.ts';
import { followEdits, pinIssue } from '../../../clients/vscode/placement/pin.ts';
import { MASK } from '../../../shared/core/secrets/secret.ts';
import { issueIn } from './support.ts';

const CODE = ['function f() {', '  open();', '  bad();', '  close();', '}', ''];
const BAD = issueIn([], CODE.slice(0, -1), { startLine: 3, replacement: '  good();' });

/** A document that tells the pin of each edit, as the editor does. */
function open(issue, start: string[], eol = '\n') {
  const file = { lines: start, pin: pinIssue(issue, start) };
  const edit = ({ range, text }) => {
    const offset = ({ line, character }) =>
      file.lines.slice(0, line).reduce((sum, row) => sum + row.length + eol.length, character);
    const whole = file.lines.join(eol);
    file.lines = splitLines(whole.slice(0, offset(range.start)) + text + whole.slice(offset(range.end)));
    file.pin = followEdits(issue, file.pin, [{ range, text }], file.lines);
  };
  const plan = () => planFix(issue, file.pin, file.lines, eol);
  return Object.assign(file, {
    plan,
    fix: () => edit(plan().edit),
    replace: ([line, character], [endLine, endCharacter], text) =>
      edit({ range: { start: { line, character }, end: { line: endLine, character: endCharacter } }, text }),
  });
}

describe('finding an issue', () => {
  test('in a buffer that has gained lines since the review', () => {
    expect(pinIssue(BAD, ['// a', '// b', ...CODE])).toMatchObject({ start: 4, state: 'intact' });
  });

  test('by its surroundings, when the same line now stands at its old number', () => {
    expect(pinIssue(BAD, ['a', 'b', '  bad();', 'c', ...CODE])).toMatchObject({ start: 6, state: 'intact' });
  });

  test('whose line was rewritten and moved', () => {
    expect(pinIssue(BAD, ['1', '2', '3', ...CODE.with(2, '  other();')])).toMatchObject({ start: 5, state: 'changed' });
  });

  test('in a file that has become too short', () => {
    expect(pinIssue(BAD, [''])).toMatchObject({ start: 0, length: 1, state: 'changed' });
  });

  test('about removed code, at the line that took its place', () => {
    const issue = issueIn(CODE, CODE.toSpliced(2, 1), { side: 'old', startLine: 3 });
    expect(pinIssue(issue, ['// a', ...CODE.toSpliced(2, 1)])).toMatchObject({ start: 3, state: 'intact' });
  });

  test('whose excerpt is masked or clipped', () => {
    const long = `  x = '${'y'.repeat(400)}';`;
    const issue = issueIn([], CODE.with(2, `  key = '${MASK}';`).with(3, long), { startLine: 3, endLine: 4 });
    const lines = ['', ...CODE.with(2, "  key = 'abc';").with(3, long)];
    expect(pinIssue(issue, lines)).toMatchObject({ start: 3, length: 2, state: 'intact' });
  });
});

describe('following edits', () => {
  test('a pin stays on its line whatever is typed around it', () => {
    const typing = fc.record({
      line: fc.nat(),
      atEnd: fc.boolean(),
      text: fc.constantFrom('x', '\n', 'a\nb', '\n  bad();\n'),
    });
    fc.assert(
      fc.property(fc.array(typing), (edits) => {
        const file = open(BAD, CODE);
        let expected = 2;
        for (const { line: any, atEnd, text } of edits) {
          const line = any % file.lines.length;
          if (line === expected && !(atEnd ? text.startsWith('\n') : text.endsWith('\n'))) continue;
          const at = [line, atEnd ? file.lines[line].length : 0];
          if (line < expected || (line === expected && !atEnd)) expected += text.split('\n').length - 1;
          file.replace(at, at, text);
          expect(file.pin).toMatchObject({ start: expected, state: 'intact' });
        }
      }),
      { seed: 8 },
    );
  });

  test('changing the line refuses the fix, and undoing that allows it again', () => {
    const file = open(BAD, CODE);
    file.replace([2, 6], [2, 6], '1');
    expect(file.plan().refusal).toContain('has changed');
    file.replace([2, 6], [2, 7], '');
    file.fix();
    expect(file.lines).toEqual(CODE.with(2, '  good();'));
  });

  test('a twin never gets the fix of code that was changed or deleted', () => {
    const changed = open(BAD, [...CODE, ...CODE]);
    changed.replace([2, 2], [2, 5], 'mine');
    expect(changed.plan().refusal).toContain('has changed');

    const deleted = open(BAD, [...CODE, ...CODE]);
    deleted.replace([0, 0], [6, 0], '');
    expect(deleted.plan().refusal).toContain('has changed');
  });

  test('code that is cut and pasted takes its issue along', () => {
    const file = open(BAD, [...CODE, 'rest();', '']);
    file.replace([0, 0], [6, 0], '');
    file.replace([1, 0], [1, 0], CODE.join('\n'));
    expect(file.pin).toMatchObject({ start: 3, state: 'intact' });
  });
});

describe('a fix', () => {
  test('keeps CRLF, in a file with a byte order mark', () => {
    const reviewed = ['\uFEFFbad();\r', 'next();\r'];
    const issue = issueIn([], reviewed, { startLine: 1, replacement: 'one();\ntwo();' });
    const file = open(issue, splitLines(reviewed.join('\n')), '\r\n');
    expect(file.plan().edit.text).toBe('one();\r\ntwo();');
  });

  test.each([
    ['replaces', '  good();', ['  good();']],
    ['adds a guard above', '  guard();\n  bad();', ['  guard();', '  bad();']],
    ['adds a line below', '  bad();\n  check();', ['  bad();', '  check();']],
    ['deletes', '', []],
  ])('that %s is applied once, also after a reload, and can be undone', (_, replacement, lines) => {
    const issue = issueIn([], CODE.slice(0, -1), { startLine: 3, replacement });
    const file = open(issue, CODE);
    file.fix();
    expect(file.lines).toEqual(CODE.toSpliced(2, 1, ...lines));
    expect(file.plan().refusal).toContain('already');
    expect(open(issue, file.lines).plan().refusal).toContain('already');
    file.replace([2, 0], [2 + lines.length, 0], '  bad();\n');
    expect(file.pin).toMatchObject({ start: 2, length: 1, state: 'intact' });
  });

  test('that adds to the last line of a file is applied once', () => {
    const issue = issueIn([], ['a();', 'b();'], { startLine: 2, replacement: 'b();\nc();' });
    const file = open(issue, ['a();', 'b();', '']);
    file.fix();
    expect(file.plan().refusal).toContain('already');
  });

  test('that drops the last of its lines is not mistaken for applied', () => {
    const issue = issueIn([], ['a();', 'b();', 'c();'], { startLine: 2, endLine: 3, replacement: 'b();' });
    const file = open(issue, ['a();', 'b();', 'c();', '']);
    file.fix();
    expect(file.lines).toEqual(['a();', 'b();', '']);
    expect(file.pin.state).toBe('applied');
  });

  test('deletes a last line that has no line break', () => {
    const file = open(issueIn([], ['a();', 'b();'], { startLine: 2, replacement: '' }), ['a();', 'b();']);
    file.fix();
    expect(file.lines).toEqual(['a();']);
  });

  test('never writes a mask, nor overwrites what one hid', () => {
    const writes = issueIn([], CODE, { startLine: 3, replacement: `  use('${MASK}');` });
    expect(open(writes, CODE).plan().refusal).toContain('secret');
    const hides = issueIn([], CODE.with(2, `  use('${MASK}');`), { startLine: 3, replacement: '  use();' });
    expect(open(hides, CODE.with(2, "  use('abc');")).plan().refusal).toContain('secret');
  });

  test('is refused if the excerpt does not hold all that it replaces', () => {
    const lines = Array.from({ length: 20 }, (_, index) => `step(${index});`);
    const issue = issueIn([], lines, { startLine: 1, endLine: 20, replacement: 'steps();' });
    expect(open(issue, lines).plan().refusal).toContain('too long');
  });
});
