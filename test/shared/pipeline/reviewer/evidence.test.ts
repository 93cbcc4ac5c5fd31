import { expect, test } from '@jest/globals';
import { placeEvidence } from '../../../../shared/pipeline/reviewer/evidence.ts';

const hunks = [
  {
    oldStart: 10,
    newStart: 20,
    heading: '',
    lines: [' open();', '-check(user);', '+save(user);', '+', '+  close( );\r', ' done();'],
  },
  { oldStart: 100, newStart: 112, heading: '', lines: ['+save(user);', "+key = '[masked secret]';"] },
];
const place = (evidence, line, changes = {}) =>
  placeEvidence(hunks, { side: 'new', line, evidence, replacement: null, ...changes });

test.each([
  ['at the line named', 'save(user);', 21, ['new', 21, 21]],
  ['nearby', 'save(user);', 25, ['new', 21, 21]],
  ['at the nearer of two places', 'save(user);', 105, ['new', 112, 112]],
  ['across a blank line, spaced otherwise', 'save(user);\nclose( );', 21, ['new', 21, 23]],
  ['with the prefix copied too', '+21|save(user);', 21, ['new', 21, 21]],
  ['on the other side than the one named', 'check(user);', 11, ['old', 11, 11]],
])('finds evidence %s', (_, evidence, line, [side, startLine, endLine]) => {
  expect(place(evidence, line)).toEqual({ side, startLine, endLine, fix: null });
});

test('reports an unchanged line on the new side', () => {
  expect(place('done();', 12, { side: 'old' })).toMatchObject({ side: 'new', startLine: 24 });
});

test.each([
  ['is not there', 'erase(user);', 21],
  ['is far from the line named', 'open();', 300],
  ['joins lines that are apart', 'open();\ndone();', 20],
  ['is blank', ' \n', 22],
])('refuses evidence that %s', (_, evidence, line) => {
  expect(place(evidence, line)).toBeUndefined();
});

test('moves a fix with its evidence', () => {
  expect(place('save(user);', 25, { replacement: 'await save(user);\n' }).fix).toEqual({
    startLine: 21,
    endLine: 21,
    replacement: 'await save(user);',
  });
});

test.each([
  ['equals the code', 'save(user);', 21, 'save(user);'],
  ['is for removed code', 'check(user);', 11, 'other();'],
  ['would overwrite a secret with its mask', "key = '[masked secret]';", 113, "const key = '[masked secret]';"],
])('drops a fix that %s', (_, evidence, line, replacement) => {
  expect(place(evidence, line, { replacement }).fix).toBeNull();
});

test.each(['s', 'save', 'save(user)', 'user);\nclose( );'])('refuses %j, which is not whole lines', (evidence) => {
  expect(place(evidence, 21)).toBeUndefined();
});
