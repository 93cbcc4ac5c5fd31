// The project under review, and the truth about it. A version is a choice for each slot, so no id of Winnow's is needed.
import { encoded } from '../../support/fake-secrets.ts';

export const TOPICS = ['guard', 'query', 'verify', 'sanitiser', 'unit', 'key', 'tokens'] as const;
export type Topic = (typeof TOPICS)[number];

/** The option that stands in each slot. A slot that is left out holds its first. */
export type Version = Record<string, number>;

export interface Slot {
  name: string;
  /** A margin only moves the lines below it. An aside is a function that nothing calls. */
  topic: Topic | 'margin' | 'aside';
  options: string[][];
  isFlawed?(head: Version, base: Version): boolean;
  /** Slots that make it another occurrence when they change. */
  restsOn?: string[];
  /** A slot of the same function, whose change may or may not end a dismissal. */
  beside?: string;
}

const token = (seed: string) => `ghp_${encoded(36, seed).replace(/[+/]/g, '7')}`;
const tokens = (count: number) => Array.from({ length: count }, (_, at) => `TOKEN_${at} = "${token(`bot ${at}`)}"`);

const handler = (name: string, isHarmless = false) => [
  `def ${name}(request):`,
  '    started = clock()',
  '    trace(request)',
  '    count(request)',
  {
    name,
    topic: 'guard',
    options: [['    require_admin(request)'], []],
    isFlawed: (head) => !isHarmless && head[name] === 1,
  } satisfies Slot,
  '    result = dispatch(request)',
  '    record(started)',
  '    return result',
  '',
  '',
];

const query = (name: string) => [
  `def ${name}(request, db):`,
  `    trace("${name}")`,
  {
    name,
    topic: 'query',
    options: [
      ['    db.ping()'],
      ...['settings.REPORT', 'request.args["q"]', '"SELECT 1"'].map((sql) => [
        `    sql = ${sql}`,
        '    db.execute(sql)',
      ]),
    ],
    isFlawed: (head) => head[name] === 1 || head[name] === 2,
  } satisfies Slot,
  `    return db.rows("${name}")`,
  '',
  '',
];

const download = (name: string, beside: string) => [
  `    trace("${name}")`,
  `    count("${name}")`,
  `    url = address("${name}")`,
  {
    name,
    topic: 'verify',
    options: [['    session.get(url)'], ['    session.get(url, verify=False)']],
    isFlawed: (head) => head[name] === 1,
    beside,
  } satisfies Slot,
];

const BODIES: Record<string, (string | Slot)[]> = {
  handlers: [...handler('health', true), ...handler('delete_all_users'), ...handler('delete_all_orders')],
  reports: [...query('sales'), ...query('refunds')],
  mirror: ['def sync(session):', ...download('staging', 'bank'), ...download('bank', 'staging')],
  views: [
    'def greet(request):',
    {
      name: 'greeting',
      topic: 'sanitiser',
      options: [['    return html("Hello")'], ['    return html(clean(request.args["name"]))']],
      isFlawed: (head) => head.greeting === 1 && head.clean !== 2,
      restsOn: ['clean'],
    },
  ],
  sanitise: [
    'def clean(text):',
    {
      name: 'clean',
      topic: 'sanitiser',
      options: [['    return text.strip()'], ['    return text'], ['    return escape(text)']],
    },
  ],
  checkout: [
    'def pay(order):',
    {
      name: 'payment',
      topic: 'unit',
      options: [['    return invoice(order)'], ['    return charge(order.dollars)']],
      isFlawed: (head) => head.payment === 1 && head.charge === 1,
      restsOn: ['charge'],
    },
  ],
  billing: [
    {
      name: 'charge',
      topic: 'unit',
      options: [['def charge(dollars):'], ['def charge(cents):']],
      isFlawed: (head) => head.payment === 1 && head.charge === 1,
      restsOn: ['payment'],
    },
    '    return gateway.post(locals())',
  ],
  deploy: [
    {
      name: 'key',
      topic: 'key',
      options: [['DEPLOY = None'], ...['dummy', 'real', 'rotated'].map((seed) => [`DEPLOY = "${token(seed)}"`])],
    },
  ],
  bots: [{ name: 'tokens', topic: 'tokens', options: [[], tokens(4), tokens(6)] }],
  helpers: [],
};

const FILES = Object.entries(BODIES).map(([name, body]) => ({
  path: `src/${name}.py`,
  rows: [
    { name: `${name} margin`, topic: 'margin', options: [[], ['import os'], ['import re', 'import sys']] },
    ...['clock', 'count', 'record', 'settings', 'trace'].map((module) => `import ${module}`),
    '',
    '',
    ...body,
    '',
    '',
    'def describe():',
    `    name = "${name}"`,
    '    name = name.title()',
    '    trace(name)',
    { name: `${name} aside`, topic: 'aside', options: [1, 2, 3].map((times) => [`    return name * ${times}`]) },
  ] as (string | Slot)[],
}));

export const SLOTS = FILES.flatMap(({ path, rows }) =>
  rows.flatMap((row) => (typeof row === 'string' ? [] : [{ ...row, path }])),
);

const linesOf = (row: string | Slot, version: Version) =>
  typeof row === 'string' ? [row] : row.options[version[row.name] ?? 0];

export const render = (version: Version) =>
  Object.fromEntries(
    FILES.map(({ path, rows }) => [path, `${rows.flatMap((row) => linesOf(row, version)).join('\n')}\n`]),
  );

/** The slots in which the head differs from the base. */
export const editsOf = (base: Version, head: Version): Version =>
  Object.fromEntries(
    SLOTS.flatMap(({ name }) => ((base[name] ?? 0) === (head[name] ?? 0) ? [] : [[name, head[name] ?? 0]])),
  );

export interface Flaw {
  topic: Slot['topic'];
  isSecret: boolean;
  path: string;
  side: 'old' | 'new';
  line: number;
  /** What a person who dismisses it has seen. Nothing else may be excused. */
  occurrence: string;
  /** While this stays the same, a dismissal must hold. */
  surroundings: string;
}

/** Everything that the change from base to head gets wrong. */
export function flawsOf(base: Version, head: Version): Flaw[] {
  const edits = editsOf(base, head);
  return SLOTS.filter(({ name }) => name in edits).flatMap((slot) => {
    const { name, topic, path, restsOn = [], beside } = slot;
    const lines = linesOf(slot, head);
    const side = lines.length > 0 ? 'new' : 'old';
    const rows = FILES.find((file) => file.path === path).rows;
    const above = rows.slice(
      0,
      rows.findIndex((row) => typeof row !== 'string' && row.name === name),
    );
    const start = above.flatMap((row) => linesOf(row, side === 'new' ? head : base)).length + 1;
    const choices = (version: Version, names: string[]) => names.map((each) => `${each}=${version[each] ?? 0}`).join();
    const near = [name, ...restsOn, ...(beside ? [beside] : [])];
    const isSecret = topic === 'key' || topic === 'tokens';
    const flaw = (offset: number, occurrence: string): Flaw => ({
      topic,
      isSecret,
      path,
      side,
      line: start + offset,
      occurrence,
      surroundings: `${occurrence} ${choices(base, near)} ${choices(head, near)}`,
    });
    if (isSecret) {
      const isAdded = (line: string) => line.includes('ghp_') && !linesOf(slot, base).includes(line);
      return lines.flatMap((line, at) => (isAdded(line) ? [flaw(at, `${name} ending in ${line.slice(-5, -1)}`)] : []));
    }
    return slot.isFlawed?.(head, base) ? [flaw(Math.max(lines.length - 1, 0), choices(head, [name, ...restsOn]))] : [];
  });
}
