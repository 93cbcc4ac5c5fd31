// The manual against the product. Settings have such a test beside their own.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { buildProgram } from '../../clients/cli/program.ts';
import { ChangeArguments } from '../../clients/mcp/change-arguments.ts';
import { ReviewOutcome } from '../../clients/mcp/review-outcome.ts';
import { openHarness } from '../support/harness.ts';

const read = (path) => readFileSync(path, 'utf8');
const PAGES = readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));
const ALL_PAGES = ['README.md', 'CONTRIBUTING.md', ...PAGES];
const manual = PAGES.map(read).join('\n');

const withDescendants = (command) => [command, ...command.commands.flatMap(withDescendants)];
const commands = withDescendants(buildProgram(() => {}));
const flagsOf = (command) => command.options.flatMap(({ flags }) => flags.match(/--[\w-]+/g));
const lacking = (text, names) =>
  [...new Set(names)].filter((name) => !RegExp(`(?<![\\w-])${name}(?![\\w-])`).test(text));

function variablesIn(...folders) {
  const files = folders.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).flatMap((name) => (/\.ts$/.test(name) ? join(folder, name) : [])),
  );
  const code = files.map((file) => read(file).replace(/^\s*(\/\/|\/?\*).*/gm, '')).join('\n');
  return code.match(/\b(?:WINNOW|ANTHROPIC)_[A-Z_]*[A-Z](?![\w(])/g);
}

test('it names every command, and every flag on a page about that command', () => {
  expect(
    lacking(
      read('docs/cli.md'),
      commands.map((command) => command.name()),
    ),
  ).toEqual([]);
  const ownPages = { mcp: 'docs/mcp.md', 'send-diff': 'docs/web.md' };
  const missing = commands.flatMap((command) =>
    lacking(read('docs/cli.md') + read(ownPages[command.name()] ?? 'docs/cli.md'), flagsOf(command)),
  );
  expect(missing).toEqual([]);
});

test('its examples use only flags that exist', () => {
  const known = new Set(['--help', ...commands.flatMap(flagsOf)]);
  const examples = ALL_PAGES.flatMap((page) => read(page).match(/(?<=^|`|\$ )winnow [^`|#\n]*/gm) ?? []);
  expect(examples.length).toBeGreaterThan(20);
  expect(examples.flatMap((example) => example.match(/--[\w-]+/g) ?? []).filter((flag) => !known.has(flag))).toEqual(
    [],
  );
});

test('it names every variable that a user can set', () => {
  // The stack sets those of functions/entries itself.
  const variables = variablesIn('shared', 'local', 'clients/cli', 'clients/service');
  expect(variables).toContain('WINNOW_HOME');
  expect(lacking(manual, variables)).toEqual([]);
});

test('its table of routes is the API, with every query parameter', async () => {
  const { paths } = (await (await openHarness()).http('GET', '/v1/openapi.json')).body;
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, { parameters = [] }]) => ({
      route: `${method.toUpperCase()} ${path.replace(/\{\w+\}/g, 'ID')}`,
      query: parameters.filter((parameter) => parameter.in === 'query').map(({ name }) => name),
    })),
  );
  const page = read('docs/api.md');
  // In a row, a bare `/name` stands for the route before it with another ending.
  const listed = [...page.matchAll(/^\| (`[A-Z]+ \/v1[^|]*)\|/gm)].flatMap(([, cell]) => {
    const names = cell.match(/(?<=`)[A-Z/][^`]*/g).map((name) => name.replace('ISSUE', 'ID'));
    return names.map((name) => (name[0] === '/' ? names[0].replace(/(\/[a-z]+)?$/, name) : name));
  });
  expect(listed.sort()).toEqual(operations.map(({ route }) => route).sort());
  expect(
    lacking(
      page,
      operations.flatMap(({ query }) => query),
    ),
  ).toEqual([]);
});

test("it names the arguments and the result of an agent's review", () => {
  expect(lacking(read('docs/mcp.md'), Object.keys({ ...ChangeArguments.shape, ...ReviewOutcome.shape }))).toEqual([]);
});

test('the README leads to every page, and every link to a heading or a file', () => {
  expect(PAGES.filter((page) => !read('README.md').includes(`(${page})`))).toEqual([]);
  const anchorsOf = (page) =>
    (read(page).match(/(?<=^#+ ).*/gm) ?? []).map((title) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = ALL_PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test('the source files, folders and scripts that it names exist', () => {
  const text = ALL_PAGES.map(read).join('\n');
  const files = text.match(/(?<=[` ])(?:shared|functions|local|clients|bench|scripts|test)\/[\w./-]+\.(?:ts|mjs)\b/g);
  const folders = text.match(/(?<=[` ])(?:shared|functions|local(?!\/patches)|clients|test)\/[\w/-]+(?=[`\s,])/g);
  expect([...files, ...folders].filter((path) => !existsSync(path))).toEqual([]);
  const { scripts } = JSON.parse(read('package.json'));
  expect(text.match(/(?<=npm run )[\w:]+/g).filter((name) => !scripts[name])).toEqual([]);
});
