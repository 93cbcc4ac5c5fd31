// What a path alone says about a file.

const anyOf =
  (...patterns: RegExp[]) =>
  (path: string): boolean =>
    patterns.some((pattern) => pattern.test(path));

export const isLockFile = anyOf(
  /\.(?:lock|lockb|lockfile)$/,
  /(?:^|\/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|packages\.lock\.json|go(?:\.work)?\.sum|Package\.resolved|\.terraform\.lock\.hcl)$/,
);

const isToolOutput = anyOf(
  /\.min\.(?:[cm]?js|css)$|\.(?:[cm]?js|css|d\.ts)\.map$|\.tsbuildinfo$/,
  /\.pb\.(?:go|cc|h)$|_pb2(?:_grpc)?\.pyi?$|\.(?:g|freezed)\.dart$/,
  /(?:^|\/)(?:\.next|\.nuxt|\.svelte-kit|__pycache__|coverage\/lcov-report)\//,
);

/** Folders named `build`, `out` or `target` hold source too often to be skipped, and so does a `dist` below `src`. */
export function isBuildOutput(path: string): boolean {
  if (isToolOutput(path)) return true;
  const folder = path.search(/(?:^|\/)(?:dist|build\/static)\//);
  const isBundleType = /\.(?:[cm]?js|css|html|map|d\.[cm]?ts)$/.test(path);
  return folder >= 0 && isBundleType && !/(?:^|\/)(?:src|source|lib)(?:\/|$)/.test(path.slice(0, folder));
}

export const isTest = anyOf(
  /(?:^|\/)(?:tests?|specs?|e2e|testdata|test[-_]data|fixtures?|__(?:tests|mocks|fixtures|snapshots)__)\//i,
  /[._-](?:test|spec)\.\w+$|(?:^|\/)(?:test_[^/]*|conftest|tests)\.py$|[a-z]Tests?\.(?:java|kt|cs|swift|php|scala)$|\.snap$/,
);

export const isDocumentation = anyOf(
  /\.(?:md|mdx|markdown|rst|adoc|asciidoc)$/i,
  /(?:^|\/)(?:README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGELOG|CHANGES)(?:\.txt)?$/,
  /(?:^|\/)docs?\/.*\.txt$/,
);

export const isExample = anyOf(/(?:^|\/)(?:examples?|samples?|demos?)\/|[._-](?:example|sample|template)(?:\.|$)/i);

/** Samples of bad input, and templates that become valid only when they are filled in. */
export const mayBeInvalidOnPurpose = anyOf(
  /(?:^|\/)_*(?:(?:test[-_]?)?fixtures?|test[-_]?(?:data|cases|files)|snapshots?|baselines?|corpus|templates?)_*\//i,
  /(?:^|\/)_*(?:tests?|specs?)_*\/(?:.*\/)?(?:data|cases|resources|samples|inputs?)\//,
  /(?:^|[/._-])(?:invalid|broken|malformed|bad|syntax[-_]?errors?)[/._-](?!.*(?:test|spec)\.\w+$)|\.(?:tmpl|tpl|template|j2)\./i,
);

export const isVendored = anyOf(/(?:^|\/)(?:vendor|vendored|third[-_]party|node_modules)\//);

export const isSecurityPath = anyOf(
  /(?:^|[/._-])(?:o?auth[nz2]?|authenticat\w+|authori[sz]\w+|crypto|cryptography|secrets?|security|credentials?|permissions?|passwords?|login|jwt|saml|sso|rbac|acl|iam|csrf)(?:[/._-]|$)/i,
  /(?:Auth(?:entication|orization)?|Crypto|Security|Password|Permissions?)[A-Z.]|(?:^|\/)auth[A-Z]/,
);

export const isConfiguration = anyOf(
  /(?:^|\/)\.env(?:rc|[._-][^/]*)?$/,
  /(?:^|\/)(?:config|settings)\.(?:py|[cm]?[jt]s|json|ya?ml|toml|ini|rb|php)$/,
  /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.py|requirements[\w-]*\.txt|go\.mod|Cargo\.toml|Gemfile|pom\.xml|composer\.json|build\.gradle(?:\.kts)?)$/,
  /(?:^|\/)(?:Dockerfile(?:\.[\w-]+)?|(?:docker-)?compose(?:\.[\w-]+)?\.ya?ml|application(?:-\w+)?\.(?:ya?ml|properties))$/,
  /^\.github\/(?:workflows|actions)\/|^\.(?:circleci|buildkite|husky)\/|(?:^|\/)(?:\.gitlab-ci\.yml|azure-pipelines\.yml|Jenkinsfile)$/,
  /(?:^|\/)(?:\.winnow\.yml|\.gitattributes|\.gitmodules|\.npmrc|CODEOWNERS)$/,
);

export const isInterface = anyOf(
  /(?:^|[/._-])(?:api|routes?|routers?|controllers?|handlers?|endpoints?|resolvers?|schemas?|migrations?|models?|openapi)[/.]/i,
  /(?:Controller|Handler|Resource)\.\w+$|(?:^|\/)(?:views|urls)\.py$|\.(?:sql|proto|graphql|gql|prisma)$/,
);

export const isSourceCode = anyOf(
  /\.(?:[cm]?[jt]sx?|vue|svelte|py|rb|php|go|rs|java|kts?|scala|swift|cs|vb|c|cc|cpp|cxx|h|hpp|m|mm|dart|exs?|lua|pl|r|sh|bash|zsh|ps1|bat|cmd|sql|tf)$/i,
  /(?:^|\/)(?:Makefile|Dockerfile|Jenkinsfile)$/,
);
