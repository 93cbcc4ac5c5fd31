import type { LanguageFn } from 'highlight.js';

export interface Language {
  name: string;
  load: () => Promise<{ default: LanguageFn }>;
}

/** Each with its extensions, or whole names for files that have none. */
const LANGUAGES: Record<string, [string, Language['load']]> = {
  bash: ['sh bash zsh', () => import('highlight.js/lib/languages/bash')],
  c: ['c h', () => import('highlight.js/lib/languages/c')],
  cpp: ['cc cpp cxx hh hpp', () => import('highlight.js/lib/languages/cpp')],
  csharp: ['cs', () => import('highlight.js/lib/languages/csharp')],
  css: ['css', () => import('highlight.js/lib/languages/css')],
  dart: ['dart', () => import('highlight.js/lib/languages/dart')],
  dockerfile: ['dockerfile', () => import('highlight.js/lib/languages/dockerfile')],
  elixir: ['ex exs', () => import('highlight.js/lib/languages/elixir')],
  go: ['go', () => import('highlight.js/lib/languages/go')],
  graphql: ['graphql gql', () => import('highlight.js/lib/languages/graphql')],
  groovy: ['groovy gradle', () => import('highlight.js/lib/languages/groovy')],
  haskell: ['hs', () => import('highlight.js/lib/languages/haskell')],
  ini: ['ini toml cfg', () => import('highlight.js/lib/languages/ini')],
  java: ['java', () => import('highlight.js/lib/languages/java')],
  javascript: ['js jsx mjs cjs', () => import('highlight.js/lib/languages/javascript')],
  json: ['json jsonc', () => import('highlight.js/lib/languages/json')],
  kotlin: ['kt kts', () => import('highlight.js/lib/languages/kotlin')],
  lua: ['lua', () => import('highlight.js/lib/languages/lua')],
  makefile: ['makefile mk', () => import('highlight.js/lib/languages/makefile')],
  markdown: ['md mdx', () => import('highlight.js/lib/languages/markdown')],
  objectivec: ['m mm', () => import('highlight.js/lib/languages/objectivec')],
  perl: ['pl pm', () => import('highlight.js/lib/languages/perl')],
  php: ['php', () => import('highlight.js/lib/languages/php')],
  powershell: ['ps1', () => import('highlight.js/lib/languages/powershell')],
  protobuf: ['proto', () => import('highlight.js/lib/languages/protobuf')],
  python: ['py pyi', () => import('highlight.js/lib/languages/python')],
  r: ['r', () => import('highlight.js/lib/languages/r')],
  ruby: ['rb rake gemfile rakefile', () => import('highlight.js/lib/languages/ruby')],
  rust: ['rs', () => import('highlight.js/lib/languages/rust')],
  scala: ['scala', () => import('highlight.js/lib/languages/scala')],
  scss: ['scss', () => import('highlight.js/lib/languages/scss')],
  sql: ['sql', () => import('highlight.js/lib/languages/sql')],
  swift: ['swift', () => import('highlight.js/lib/languages/swift')],
  typescript: ['ts tsx mts cts', () => import('highlight.js/lib/languages/typescript')],
  xml: ['xml html htm svg vue svelte', () => import('highlight.js/lib/languages/xml')],
  yaml: ['yml yaml', () => import('highlight.js/lib/languages/yaml')],
};

const BY_ENDING = new Map(
  Object.entries(LANGUAGES).flatMap(([name, [endings, load]]) =>
    endings.split(' ').map((ending): [string, Language] => [ending, { name, load }]),
  ),
);

export function languageOf(path: string): Language | undefined {
  return BY_ENDING.get(path.toLowerCase().split(/[./]/).at(-1) ?? '');
}
