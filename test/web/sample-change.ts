// The demo's change as a patch, and a model that finds its three bugs.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { createSampleRepository } from '../../clients/cli/demo/sample-repository.ts';
import { ANSWERS, listed, scripted, shownLines } from '../support/scripted-model.ts';

export const MARKUP = '<img src=x onerror=alert(1)>';
export const HOSTILE_PATH = `src/${MARKUP}.js`;
export const HOSTILE_LINE = `const html = '<script>alert(1)</script>${MARKUP}';`;
export const PATTERN = 'Queries take their values as parameters';
export const DOUBT = 'A coupon may exceed 100 percent';

export const FINDINGS = [
  {
    quote: 'SELECT * FROM coupons WHERE code',
    severity: 'critical',
    category: 'security',
    title: 'The coupon code is concatenated into SQL',
    body: "`request.query.code` reaches the query unescaped, so a code of `' OR '1'='1` returns every coupon.",
    replacement: "  return db.query('SELECT * FROM coupons WHERE code = $1', [request.query.code]);",
  },
  {
    quote: '  charge(customerId, cents);',
    severity: 'high',
    category: 'bug',
    title: 'A declined payment still records a paid order',
    body: '`charge` is no longer awaited, so the insert runs whether or not the payment succeeds.',
    replacement: '  await charge(customerId, cents);',
  },
  {
    quote: 'for (let i = 1;',
    severity: 'high',
    category: 'bug',
    title: 'The first item is left out of the total',
    body: 'The loop starts at 1, so a cart with one item costs nothing.',
    replacement: '  for (let i = 0; i < items.length; i++) {',
  },
  { quote: 'coupon?.percentOff', severity: 'high', category: 'bug', title: DOUBT },
  {
    quote: HOSTILE_LINE,
    severity: 'high',
    category: 'security',
    title: `Markup ${MARKUP} in a title`,
    body: `**Bold** ${MARKUP} ![pixel](http://127.0.0.1:1/p.png) [site](http://127.0.0.1:1/) [run](javascript:alert(1))`,
    replacement: `const html = '<b>safe</b>';`,
  },
];

export function samplePatch(...paths: string[]): string {
  const cwd = createSampleRepository();
  const patch = execFileSync('git', ['diff', '--cached', '--', ...paths], { cwd, encoding: 'utf8', env: process.env });
  rmSync(cwd, { recursive: true });
  return patch;
}

const SUMMARY =
  'Adds percentage coupons to the checkout and moves the reports to `telemetry/logger.js`. The checkout now undercharges, ignores declined payments and trusts the coupon code.';

export const sampleModel = scripted({
  read(call) {
    const { json } = ANSWERS.read(call);
    for (const { path, line, sign, text } of shownLines(call.prompt)) {
      const found = sign === '+' && FINDINGS.find(({ quote }) => text.includes(quote));
      if (!found) continue;
      const { title, severity, category } = found;
      json.candidates.push({ path, line, title, severity, category, concern: title });
    }
    if (!call.prompt.includes('<file path="src/cart.js"')) return { json };
    return { json: { ...json, overview: SUMMARY, patterns: [{ text: PATTERN, domain: 'database' }] } };
  },
  confirm(call) {
    const candidates = listed('candidates', call.prompt);
    const verdicts = ANSWERS.confirm(call).json.verdicts.map((verdict, index) => {
      verdict.finding.dismissedAs = candidates[index].dismissed?.[0].id ?? null;
      const found = FINDINGS.find(({ title }) => title === verdict.finding.title);
      if (!found) return verdict;
      const { body, replacement } = found;
      if (!body) return { ...verdict, verdict: 'undecided', basis: 'No caller is in the change.', finding: null };
      return { ...verdict, finding: { ...verdict.finding, body, replacement } };
    });
    return { json: { verdicts } };
  },
  synthesize: (call) =>
    call.prompt.includes('src/cart.js')
      ? ANSWERS.synthesize(call, { summary: SUMMARY, patterns: [{ text: PATTERN, domain: 'database' }] })
      : undefined,
});
