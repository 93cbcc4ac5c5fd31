import { buildProgram } from '../../../clients/cli/program.ts';

const withDescendants = (command) => [command, ...command.commands.flatMap(withDescendants)];

/** Parses in this process, with each command's action replaced by one that records its flags. */
async function parse(line) {
  const program = buildProgram(() => {});
  const seen = {};
  for (const command of withDescendants(program)) {
    command.configureOutput({ outputError: () => {} });
    if (command.commands.length > 0) continue;
    command.action(() => Object.assign(seen, { command: command.name(), ...command.optsWithGlobals() }));
  }
  await program.parseAsync(line.split(' '), { from: 'user' });
  return seen;
}

test.each([
  ['review', { command: 'request', format: 'text', wait: true, failOn: 'incomplete' }],
  ['review request --max-cost .5 --pr 7', { command: 'request', maxCost: 0.5, pr: 7 }],
  ['review --description status', { command: 'request', description: 'status' }],
  ['review --as ci --no-suggestions --no-wait', { sessionId: 'ci', suggestions: false, wait: false }],
  ['review --session-id ci --dry-run', { sessionId: 'ci', dryRun: true }],
  ['--format json review list', { command: 'list', format: 'json', limit: 20 }],
  ['review --format json list', { command: 'list', format: 'json' }],
  ['review status x --format markdown', { command: 'status', format: 'markdown' }],
  ['review resubmit x', { suggestions: undefined, rulesOnly: undefined, maxCost: undefined, parallel: undefined }],
  ['review resubmit x --suggestions --no-rules-only', { suggestions: true, rulesOnly: false }],
  ['review resubmit x --no-suggestions --rules-only', { suggestions: false, rulesOnly: true }],
])('%s', async (line, expected) => {
  const flags = await parse(line);
  expect(Object.fromEntries(Object.keys(expected).map((name) => [name, flags[name]]))).toEqual(expected);
});

test.each([
  ['review stauts x --wait', "unknown command 'review stauts'"],
  ['review --rules-only list', 'too many arguments'],
  ['reveiw', 'Did you mean review?'],
  ['review --max-cots 1', 'Did you mean --max-cost?'],
  ['review --max-cost 0', 'above 0'],
  ['review --max-cost 1,50', 'above 0'],
  ['review --parallel 41', 'from 1 to 40'],
  ['review --max-files 1.5', 'whole number'],
  ['review --base=', 'must not be empty'],
  ['review --type style', 'full, security'],
  ['review --format xml', 'text, json, markdown'],
  ['review --patch p --base main', 'cannot be used with'],
  ['review --dry-run --no-wait', 'cannot be used with'],
  ['review --post --base main', 'cannot be used with'],
  ['review --post --no-wait', 'cannot be used with'],
  ['review list --format sarif', "holds a review's findings"],
  ['review --dry-run --format codequality', "holds a review's findings"],
  ['review approve x', '--reason'],
  ['review status', "argument 'id'"],
])('%s is refused', async (line, message) => {
  await expect(parse(line)).rejects.toThrow(message);
});

test.each([
  ['list', "unknown command 'list' (Did you mean winnow review list?)"],
  ['--format json status x --wait', "unknown command 'status' (Did you mean winnow review status?)"],
  ['memory status', "unknown command 'status'"],
  ['review --staged', "unknown option '--staged' (Did you mean --mode staged?)"],
  ['review request --unstaged', "unknown option '--unstaged' (Did you mean --mode unstaged?)"],
  ['review --dry-run --uncommitted', "unknown option '--uncommitted' (Did you mean --mode uncommitted?)"],
  ['review status x --uncommitted', "unknown option '--uncommitted'"],
])('%s is pointed only to what exists', async (line, message) => {
  const written = [];
  const { write } = process.stderr;
  process.stderr.write = (text) => written.push(text) > 0;
  try {
    await expect(buildProgram(() => {}).parseAsync(line.split(' '), { from: 'user' })).rejects.toThrow();
  } finally {
    process.stderr.write = write;
  }
  expect(written).toEqual([`winnow: ${message}\n`]);
});
