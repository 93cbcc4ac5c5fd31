import { keyListing, usageListing } from '../../../../shared/service/report/listings.ts';
import { markdownReporter } from '../../../../shared/service/report/markdown/markdown-reporter.ts';
import { Screen } from '../../../../shared/service/report/text/screen.ts';
import { textReporter } from '../../../../shared/service/report/text/text-reporter.ts';

const now = () => new Date('2027-01-02T00:00:00Z');

test('spending is shown against the caps that are set', () => {
  const spending = { todayCents: 25, monthCents: 1200, dailyCapCents: 500, monthlyCapCents: null };
  const report = {
    month: '2027-01',
    deployment: null,
    repositories: [{ repo: 'a/b', ...spending }],
    ceilingCents: 500,
  };
  const text = textReporter(new Screen({ color: false, width: 100 }), now).listing(usageListing(report), report);
  expect(text).toMatch(/^\$0\.25 of \$5\.00 +\$12\.00 +a\/b$/m);
  expect(text).toContain('No iteration may cost more than $5.00.');
});

test("a key's name cannot break out of its cell", () => {
  const key = { id: 'k1', name: 'a|b', role: 'read', repos: '**', createdAt: null, revokedAt: '2027-01-01T00:00:00Z' };
  expect(markdownReporter(now).listing(keyListing([key], now()), {})).toContain(
    '| k1 | a\\|b | read | \\*\\* | \\- | revoked 1 day ago |',
  );
});
