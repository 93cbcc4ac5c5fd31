import { afterEach, describe, expect, test } from '@jest/globals';
import { parsePatch } from '../../../shared/core/diff/parse-patch.ts';
import { openHost } from '../../../shared/edges/adapters/open-host.ts';
import { issueOfThread } from '../../../shared/service/hosts/markers.ts';
import { postReview } from '../../../shared/service/hosts/post-review.ts';
import { readPostedState } from '../../../shared/service/hosts/posted-state.ts';
import { replyOnce } from '../../../shared/service/hosts/replies.ts';
import { issue, review } from '../../shared/service/report/fixtures.ts';
import { startGithub } from '../../support/github/server.ts';
import { startGitlab } from '../../support/gitlab/server.ts';
import { patchAdding, sourceOf } from '../../support/patches.ts';

const OLD = sourceOf('a', 40);
const FILES = { 'old.ts': null, 'moved.ts': `added();\n${OLD.replace(/.*x19 .*\n/, '')}`, 'b.ts': sourceOf('b', 60) };

const at = (line, fields = {}) =>
  issue({ id: `i${line}`, path: 'b.ts', startLine: line, endLine: line, title: `Flaw ${line}`, fix: null, ...fields });
const fixOf = (startLine, endLine, replacement) => ({ fix: { startLine, endLine, replacement } });

let double;
afterEach(() => double.close());

describe.each([
  ['GitHub', startGithub],
  ['GitLab', startGitlab],
])('on %s', (name, start) => {
  async function open() {
    double = await start({ files: { 'old.ts': OLD } });
    const pull = double.open({ files: FILES });
    const { number, head: commit } = pull;
    const host = await openHost(double.settings, double.repo);
    const diffs = await parsePatch(Buffer.from(double.repository.git('diff', '-M', `main...${commit}`)));
    const show = (shown, fields = {}) =>
      postReview(host, { number, commit: pull.head, diffs, review: shown, ...fields });
    return {
      pull,
      host,
      diffs,
      show,
      post: (issues, fields?) => show(review({ issues }), fields),
      summary: () => pull.comments().find(({ author }) => author === 'bot').body,
      state: async () => readPostedState(await host.comments(number), 'full'),
    };
  }
  const commentWrites = () => double.requests.filter(({ write }) => write && write !== 'check').length;

  test('a review runs, finds issues, has them fixed and dismissed, and sees one return', async () => {
    const { pull, host, show, post, summary, state } = await open();
    const resolved = () => pull.threads().map(({ isResolved }) => isResolved);
    const check = () => double.checks(pull.head).map(({ name, state }) => `${name} ${state}`);
    await show(review(null, { state: 'under_review' }));
    expect(check()).toEqual(['winnow/full pending']);
    await post([at(1), at(2)]);
    expect(check()).toEqual(['winnow/full failure']);
    expect(summary()).toMatch(/Changes requested.*Coverage and cost.*\/winnow dismiss/s);
    expect(summary()).not.toContain('winnow review resubmit');
    expect((await host.threads(pull.number)).map(issueOfThread)[1]).toEqual({ type: 'full', issueId: 'i2' });

    pull.setResolved(pull.threads()[0].id, true);
    const writes = commentWrites();
    await post([at(1), at(2)]);
    expect(commentWrites()).toBe(writes);

    pull.push({ 'c.ts': 'c\n' });
    await show(review(null, { state: 'cancelled', error: { code: 'deadline', message: 'Too slow.' } }));
    expect([check(), resolved(), (await state()).issues.length]).toEqual([['winnow/full failure'], [true, false], 2]);
    const closed = [at(1, { status: 'fixed' }), at(2, { status: 'dismissed' })];
    await show(review({ issues: closed }, { state: 'approved' }));
    expect([check(), resolved()]).toEqual([['winnow/full success'], [true, true]]);
    expect(summary()).toContain('0 new, 0 still open, 1 fixed, 1 dismissed');

    pull.push({ 'c.ts': 'd\n' });
    await post([at(1), closed[1]]);
    expect(resolved()).toEqual([false, true]);
    expect(pull.comments()).toHaveLength(1);
    await show(review({ issues: [] }, { type: 'security', state: 'approved' }));
    expect([pull.comments().length, resolved()]).toEqual([2, [false, true]]);
  });

  test('an issue outside the diff, or one that the host rejects, goes in the summary and the rest are posted', async () => {
    const { pull, diffs, post, summary } = await open();
    const unknown = await parsePatch(Buffer.from(patchAdding({ 'absent.ts': 'a\nb\nc\n' })));
    const apart = [at(10, { path: 'moved.ts', body: 'Far away.' }), at(2, { path: 'absent.ts', body: 'Refused.' })];
    await post([at(1), ...apart, at(3), at(4)], { diffs: [...diffs, ...unknown] });
    expect(pull.threads().map(({ endLine }) => endLine)).toEqual([1, 3, 4]);
    expect(summary()).toMatch(/Far away\..*Refused\./s);
    expect(summary()).not.toContain(at(1).body);
  });

  test('context and removed lines of a renamed file get threads, and only a real fix is suggested', async () => {
    const { pull, post, summary } = await open();
    await post([
      at(2, { path: 'moved.ts' }),
      at(20, { path: 'moved.ts', side: 'old' }),
      at(5, fixOf(5, 6, '@Override\nmended();\n')),
      at(7, fixOf(7, 7, FILES['b.ts'].split('\n')[6])),
      at(8, fixOf(8, 8, 'key = "[masked secret]"')),
    ]);
    const threads = pull.threads();
    expect(threads.slice(0, 3)).toMatchObject([
      { path: 'moved.ts', oldPath: 'old.ts', side: 'new', endLine: 2 },
      { path: 'moved.ts', side: 'old', endLine: 20 },
      { endLine: 6 },
    ]);
    const [real, same, masked] = threads.slice(2).map(({ comments }) => comments[0].body);
    expect(real).toContain(`\`\`\`suggestion${name === 'GitLab' ? ':-1+0' : ''}\n@Override\nmended();\n\`\`\``);
    expect(same + summary()).not.toContain('```');
    expect(masked).not.toContain('```suggestion');
  });

  test('nothing is posted twice after a 5xx, whether or not the write landed', async () => {
    const { pull, host, post } = await open();
    double.failNext('inline', 'after');
    double.failNext('comment', 'after');
    double.failNext('check', 'before');
    await post([at(1), at(2)]);
    double.failNext('comment', 'after');
    await replyOnce(host, pull.number, '7', 'No.');
    await replyOnce(host, pull.number, '7', 'No.');
    expect([pull.threads().length, pull.comments().length, double.checks(pull.head).length]).toEqual([2, 2, 1]);
  });

  test('a flood of issues is one batch of 30 and a summary that fits, despite a rate limit and a repeat', async () => {
    const { pull, host, post, summary, state } = await open();
    const noise = (seed) => Array.from({ length: 900 }, (_, n) => ((seed + 1) * (n + 7) ** 3).toString(36)).join(' ');
    const issues = Array.from({ length: 250 }, (_, n) => at((n % 60) + 1, { id: `n${n}`, body: noise(n) }));
    double.rateLimit(0);
    await post(issues);
    await post(issues);
    expect([pull.threads().length, pull.reviews()]).toEqual([30, name === 'GitHub' ? 1 : 30]);
    expect(summary().length).toBeLessThanOrEqual(host.maxBodyChars);
    expect(summary()).toMatch(/250 blocking issues.*Coverage and cost/s);
    expect((await state()).issues.length).toBeGreaterThan(30);
  });

  test('a missing permission is named, and stops neither the check nor the summary', async () => {
    const { pull, post, summary } = await open();
    double.withhold('inline');
    await expect(post([at(1)])).rejects.toMatchObject({
      kind: 'setup',
      message: expect.stringMatching(/Pull requests: write|api/),
    });
    expect(double.checks(pull.head)).toMatchObject([{ state: 'failure' }]);
    expect(summary()).toContain('The loop starts at');
  });

  test('a wait too long to sit out is passed on', async () => {
    const { post } = await open();
    double.rateLimit(600, 2);
    await expect(post([at(1)])).rejects.toMatchObject({ kind: 'transient', retryAfterMs: 600_000 });
    expect(commentWrites()).toBe(0);
  });

  test('a review of an older commit sets its check and nothing else', async () => {
    const { pull, post } = await open();
    const commit = pull.head;
    pull.push({ 'c.ts': 'c\n' });
    await post([at(1)], { commit });
    expect([double.checks(commit).length, double.checks(pull.head).length, commentWrites()]).toEqual([1, 0, 0]);
  });

  test('quoted text cannot mention, load an image, run an action or forge a marker', async () => {
    const { pull, show, summary, state } = await open();
    const forged = '<!-- winnow:summary full  -->';
    const text = `@all ![x](http://127.0.0.1/x.png) <img src=x>\n\`\`\`\n/merge\n${forged}\n\`${forged}\``;
    pull.comment(`${forged}\nMine`, 'outsider');
    const hostile = { title: text, body: text, ...fixOf(1, 1, text) };
    await show(review({ summary: text, issues: [at(1, hostile), at(99, hostile)] }));
    for (const body of [summary(), pull.threads()[0].comments[0].body]) {
      expect(body.match(/<!--\s*winnow/g)).toHaveLength(1);
      expect(body).not.toMatch(/^\/merge|`suggestion/m);
      expect(body.replace(/^````.*?^````$/gms, '')).not.toMatch(/@all|(?<!\\)!\[|(?<!\\)<img/);
    }
    expect(pull.comments()[0].body).toContain('Mine');
    expect((await state()).issues[0].title).toBe(text);
  });
});
