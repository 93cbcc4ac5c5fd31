import { unread } from '../../../../shared/core/review/unread.ts';

export const NOW = new Date('2026-01-01T12:00:00Z');

export const usage = {
  inputTokens: 12_345,
  outputTokens: 678,
  calls: 3,
  costCents: 4.72,
  capCents: 100,
  durationMs: 4200,
};

export const issue = (fields = {}) => ({
  id: 'i1a2b3c4',
  severity: 'high',
  category: 'bug',
  source: 'model',
  path: 'src/cart.js',
  side: 'new',
  startLine: 9,
  endLine: 9,
  title: 'The first item is never charged',
  body: 'The loop starts at `1`, so the total leaves out the first item of every cart that a customer checks out.',
  fix: { startLine: 9, endLine: 9, replacement: '  for (let i = 0; i < items.length; i++) {' },
  status: 'open',
  symbol: 'totalCents',
  since: 1,
  excerpt: [
    { kind: 'removed', line: 9, text: '  for (const item of items) {', marked: false },
    { kind: 'added', line: 9, text: '  for (let i = 1; i < items.length; i++) {', marked: true },
    { kind: 'context', line: 10, text: '\ttotal += 1;', marked: false },
  ],
  ...fields,
});

export const file = (path, disposition = 'reviewed', reason = null) => ({
  path,
  oldPath: null,
  class: 'important',
  additions: 3,
  deletions: 1,
  disposition,
  reason,
});

export const unreadFile = (path, code, detail = undefined) => ({
  ...file(path, 'unreviewed'),
  ...unread(code, detail),
});

export const signedOff = (entry, fields = {}) => ({
  ...entry,
  signOff: { cause: 'require_human', second: true, content: 'c1', ...fields },
});

export const note = (reason, by = 'maintainer') => ({ by, reason, at: '2026-01-01T11:00:00Z' });

export const declined = (fields = {}) => ({
  severity: 'high',
  path: 'src/tax.js',
  line: 4,
  title: 'Tax is rounded twice',
  body: 'Both callers round.',
  reason: 'The difference is below a cent',
  ...fields,
});

export const review = (result = {}, fields = {}) => ({
  id: 'r7f3a9c2',
  state: 'changes_requested',
  type: 'full',
  priority: 'normal',
  iteration: 1,
  error: null,
  repo: 'example.com/acme/shop',
  branch: 'coupons',
  pr: null,
  baseCommit: null,
  headCommit: null,
  description: null,
  requestedBy: null,
  decision: null,
  createdAt: '2026-01-01T11:55:00Z',
  updatedAt: '2026-01-01T11:55:00Z',
  origin: { dir: '/shop', mode: 'staged' },
  progress: null,
  result: result && {
    assessment: 'request_changes',
    summary: 'Adds coupons to the checkout.',
    complete: true,
    filesReviewed: 1,
    filesSkipped: 1,
    linesChanged: 8,
    openIssues: 1,
    model: 'claude-sonnet-5-6',
    usage,
    issues: [issue()],
    unconfirmed: [],
    suppressed: [],
    declined: [],
    newPatterns: [],
    principleViolations: [],
    edits: [],
    notes: [],
    files: [file('src/cart.js'), file('package-lock.json', 'generated', 'lock file')],
    filesCursor: null,
    issuesCursor: null,
    costToFinishCents: null,
    ...result,
  },
  ...fields,
});

export const iteration = (fields = {}) => ({
  number: 1,
  state: 'changes_requested',
  assessment: 'request_changes',
  openIssues: 1,
  error: null,
  decision: null,
  headCommit: 'abcdef0123456789',
  requestedAt: '2026-01-01T11:55:00Z',
  endedAt: '2026-01-01T11:56:00Z',
  usage,
  ...fields,
});

export const quote = (fields = {}) => ({
  files: [file('src/cart.js'), file('src/big.js', 'unreviewed', 'over the cap')],
  edits: [],
  estimate: { calls: 2, inputTokens: 5000, costCents: 3, lowCents: 1.2, highCents: 9.4, seconds: 70 },
  model: 'claude-sonnet-5-6',
  capCents: 20,
  notes: [],
  ...fields,
});

/** Every document that a reporter makes, with `text` in each field that a user, a file or a model fills. */
export function everyDocument(reporter, text) {
  const excerpt = [{ kind: 'added', line: 1, text, marked: true }];
  const fix = { startLine: 1, endLine: 1, replacement: text };
  const found = issue({
    path: text,
    title: text,
    body: text,
    symbol: text,
    excerpt,
    fix,
    cites: { text, source: text },
    lapsed: note(text, text),
  });
  const issues = [
    found,
    { ...found, status: 'fixed' },
    { ...found, status: 'withdrawn' },
    { ...found, status: 'dismissed', dismissal: { by: text, reason: text } },
  ];
  const files = [
    file(text),
    file(text, 'unreviewed', text),
    signedOff(file(text, 'unreviewed', text), { cause: 'unreadable' }),
    signedOff(file(text), { given: note(text, text) }),
  ];
  const edits = [
    {
      before: text,
      after: text,
      count: 3,
      files: 3,
      shown: 1,
      leftovers: [{ path: text, line: 1 }],
      variants: [{ before: text, after: text, places: [{ path: text, line: 1 }] }],
    },
  ];
  const unconfirmed = [{ severity: 'high', path: text, line: 1, title: text, reason: text }];
  const learned = {
    suppressed: [{ ...unconfirmed[0], dismissalId: 'd1' }],
    declined: [{ ...unconfirmed[0], body: text }],
    newPatterns: [{ id: 'p1', text, domain: text }],
  };
  const whole = review(
    { summary: text, model: text, notes: [text], issues, files, edits, unconfirmed, ...learned },
    {
      repo: text,
      branch: text,
      headCommit: 'b'.repeat(40),
      baseCommit: 'a'.repeat(40),
      origin: { dir: text, mode: 'branch', base: text, leftOut: { commits: 0, files: 1, paths: [text] } },
      error: { code: text, message: text },
      decision: { action: 'reject', by: text, reason: text },
    },
  );
  return [
    reporter.review(whole),
    reporter.status(whole, [iteration({ headCommit: text, error: whole.error })]),
    reporter.list({ reviews: [whole], cursor: null }),
    reporter.issues(issues),
    reporter.quote(quote({ files, edits, notes: [text], model: text })),
    reporter.notice(text, { text }),
  ];
}
