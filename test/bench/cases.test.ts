import { diffLines } from 'diff';
import { parse } from 'yaml';
import { parseCases } from '../../bench/quality/case-format.ts';
import { loadPlantedCases, plantedTrials } from '../../bench/quality/planted.ts';
import { select } from '../../bench/quality/trial.ts';
import { isInDomain } from '../../shared/pipeline/memory/domains.ts';

const cases = loadPlantedCases();
const ofKind = (kind) => cases.filter(({ label }) => label.kind === kind);

function isOnChangedLine({ base, flawed }, { path, side, startLine, endLine }) {
  const changed = diffLines(base[path] ?? '', flawed[path] ?? '')
    .filter((part) => (side === 'new' ? !part.removed : !part.added))
    .flatMap((part) => Array(part.count).fill(part.added || part.removed));
  return changed.slice(startLine - 1, endLine).includes(true);
}

test('the margin builds three trees and the labelled places', () => {
  const [planted] = parseCases('=== x bug: Note\n@@@ a\n  all\n- old\n+!new\nF!bad\nC good\nS stale\nK!kept\n');
  expect(planted).toMatchObject({
    base: { a: 'all\nold\nstale\nkept\n' },
    flawed: { a: 'all\nnew\nbad\nstale\n' },
    clean: { a: 'all\nnew\ngood\nkept\n' },
  });
  expect(planted.label.places).toEqual([
    { path: 'a', side: 'new', startLine: 2, endLine: 3 },
    { path: 'a', side: 'old', startLine: 4, endLine: 4 },
  ]);
});

test.each([
  ['=== x typo: Note\n@@@ a\nF!a', 'known kind'],
  ['=== x bug: Note\n@@@ a\n+a', 'wrong margin'],
  ['=== x bug: Note\n@@@ a\nC!a', 'wrong margin'],
  ['=== x bug: Note\n@@@ a\nF a', 'no labelled line'],
])('refuses %j', (text, message) => {
  expect(() => parseCases(text)).toThrow(message);
});

test('the set has enough of each kind, under distinct ids', () => {
  expect(ofKind('bug').length).toBeGreaterThanOrEqual(22);
  expect(ofKind('principle').length).toBeGreaterThanOrEqual(10);
  expect(ofKind('cross-file').length).toBeGreaterThanOrEqual(8);
  expect(new Set(cases.map(({ id }) => id)).size).toBe(cases.length);
});

test.each(cases)('$id differs from its twin, is labelled on a changed line and gives no hint', (planted) => {
  const { base, flawed, clean, label } = planted;
  expect(flawed).not.toEqual(clean);
  expect(clean).not.toEqual(base);
  expect(label.places.some((place) => isOnChangedLine(planted, place))).toBe(true);
  expect(JSON.stringify([base, flawed, clean])).not.toMatch(/\b(?:bug|flaw|planted|twin|todo|fixme|wrong|broken)/i);
});

test.each(ofKind('principle'))('$id has a rule that reaches the labelled file', ({ base, label }) => {
  const domains = base['AGENTS.md'] ? ['general'] : parse(base['.winnow.yml']).principles.map(({ domain }) => domain);
  expect(domains.some((domain) => isInDomain(label.places[0].path, domain))).toBe(true);
});

test.each(ofKind('cross-file'))('$id leaves the stale use outside the diff', ({ base, flawed, label }) => {
  expect(label.places.some(({ path }) => base[path] === flawed[path])).toBe(true);
});

test('selectors pick a case with its twin, and an unknown one is refused', () => {
  expect(select(plantedTrials(), ['go-1']).map(({ id }) => id)).toEqual(['go-1', 'go-1/clean']);
  expect(() => select(plantedTrials(), ['cobol'])).toThrow('"cobol"');
});
