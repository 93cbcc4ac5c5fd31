import { isConfiguration, isDocumentation, isSecurityPath, isTest } from '../../core/settings/path-kinds.ts';

export const GENERAL_DOMAIN = 'general';

const matching =
  (pattern: RegExp) =>
  (path: string): boolean =>
    pattern.test(path);
const named = (words: string) => matching(new RegExp(`(?:^|[/._-])(?:${words})(?:[/._-]|$)`, 'i'));
const either =
  (...tests: ((path: string) => boolean)[]) =>
  (path: string): boolean =>
    tests.some((test) => test(path));

const DOMAINS: Record<string, (path: string) => boolean> = {
  api: either(
    named('api|routes?|routers?|controllers?|handlers?|endpoints?|resolvers?|openapi'),
    matching(/\.(?:proto|graphql)$|Controller\.\w+$/),
  ),
  database: either(
    named('db|database|migrations?|models?|repositor(?:y|ies)|schemas?|queries|dao'),
    matching(/\.(?:sql|prisma)$|(?:Repository|Dao)\.\w+$/),
  ),
  frontend: either(named('frontend|ui|components?|pages|views'), matching(/\.(?:[jt]sx|vue|svelte|s?css|less|html)$/)),
  infrastructure: either(
    named('infra|infrastructure|deploy|terraform|helm|k8s|dockerfile|workflows'),
    matching(/\.tf$/),
  ),
  security: isSecurityPath,
  configuration: isConfiguration,
  testing: isTest,
  documentation: isDocumentation,
  typescript: matching(/\.[cm]?tsx?$/),
  javascript: matching(/\.[cm]?[jt]sx?$/),
  python: matching(/\.pyi?$/),
  go: matching(/\.go$/),
  rust: matching(/\.rs$/),
  java: matching(/\.java$/),
  kotlin: matching(/\.kts?$/),
  c: matching(/\.[ch]$/),
  cpp: matching(/\.(?:cc|cpp|cxx|hpp|h)$/),
  csharp: matching(/\.cs$/),
  ruby: matching(/\.rb$/),
  php: matching(/\.php$/),
  shell: matching(/\.(?:ba|z)?sh$/),
};

const ALIASES = new Map(
  Object.entries({
    db: 'database',
    infra: 'infrastructure',
    config: 'configuration',
    tests: 'testing',
    test: 'testing',
    docs: 'documentation',
    ui: 'frontend',
    auth: 'security',
  }),
);

/** Any other domain, such as `billing`, covers the folders and files of that name. */
export function isInDomain(path: string, domain: string): boolean {
  const name = domain.toLowerCase();
  const known = ALIASES.get(name) ?? name;
  if (known === GENERAL_DOMAIN || (Object.hasOwn(DOMAINS, known) && DOMAINS[known]?.(path))) return true;
  const words = (text: string): string => `/${text.toLowerCase().replace(/[/._\s-]+/g, '/')}/`;
  return words(path).includes(words(name));
}
