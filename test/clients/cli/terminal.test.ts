import { screenOptions } from '../../../clients/cli/common/terminal.ts';

const terminal = { isTTY: true, columns: 90 };

test.each([
  ['a terminal', terminal, {}, { color: true, width: 90 }],
  ['NO_COLOR', terminal, { NO_COLOR: '1', FORCE_COLOR: '1' }, { color: false, width: 90 }],
  ['a dumb terminal of unknown size', { isTTY: true, columns: 0 }, { TERM: 'dumb' }, { color: false, width: 80 }],
  ['a pipe in CI', {}, { CI: 'true' }, { color: false, width: Infinity }],
  ['a pipe that asks', {}, { FORCE_COLOR: '1', COLUMNS: '70' }, { color: true, width: 70 }],
])('colour and width for %s', (_, stream, env, expected) => {
  expect(screenOptions(stream, env)).toEqual(expected);
});
