// Tier 3's model work. It reads summaries, and its own candidates are checked like any reviewer's.
import * as z from 'zod';
import { digest } from '../hash.ts';
import { byPlace, Finding } from '../review/issue.ts';
import { Suppressed, Unconfirmed } from '../review/result.ts';
import { type Candidate, SynthesisAnswer } from '../reviewer/answers.ts';
import { Unanswered } from '../reviewer/caller.ts';
import { Conversation } from '../reviewer/conversation.ts';
import { promptFor } from '../reviewer/prompts.ts';
import type { Reviewer } from '../reviewer/reviewer.ts';
import { tidy } from '../reviewer/tidy.ts';
import { groundsChecker, ToolRead } from '../reviewer/tool-reads.ts';
import { type Verified, verify } from '../reviewer/verify.ts';
import type { ResultCache } from '../store/result-cache.ts';
import type { Piece } from '../triage/piece.ts';
import { mergeDuplicates } from './merge-duplicates.ts';
import { findStaleUses } from './stale-uses.ts';
import { SYNTHESIS_OUTPUT_TOKENS, type SynthesisInput, synthesisPrompt } from './synthesis-prompt.ts';

export interface Synthesis {
  summary: string | null;
  findings: Finding[];
  unconfirmed: Unconfirmed[];
  suppressed: Suppressed[];
  patterns: { text: string; domain: string }[];
  /** Why the cross-file check is not complete, if it is not. */
  unfinished: string | null;
}

interface Memo {
  cache: ResultCache;
  reviewId: string;
  /** Whether the file is as the last complete iteration saw it. Such a file gets no new finding from here. */
  isSettled(path: string): boolean;
}

const CachedCheck = z.object({
  findings: z.array(Finding),
  unconfirmed: z.array(Unconfirmed),
  suppressed: z.array(Suppressed),
  reads: z.array(ToolRead),
  unread: z.string().nullable(),
});

const MAX_SUMMARY_CHARS = 1000;
const MAX_PATTERNS = 2;
const MAX_PATTERN_CHARS = 300;
const MAX_DOMAIN_CHARS = 40;

export async function synthesize(reviewer: Reviewer, input: SynthesisInput, memo: Memo): Promise<Synthesis> {
  let answer: z.infer<typeof SynthesisAnswer>;
  try {
    answer = await ask(reviewer, input, memo);
  } catch (error) {
    if (!(error instanceof Unanswered)) throw error;
    return {
      summary: null,
      findings: input.findings,
      unconfirmed: [],
      suppressed: [],
      patterns: [],
      unfinished: error.message,
    };
  }
  const checked = await check(
    reviewer,
    input,
    answer.candidates.filter(({ path }) => !memo.isSettled(path)),
    memo,
  );
  const findings = [...input.findings, ...checked.findings];
  const shownOnly = answer.duplicates.map((group) => group.filter((number) => number <= input.findings.length));
  const repeats = checked.findings.map((found) =>
    findings.flatMap((other, index) => (isAtSamePlace(found, other) ? index + 1 : [])),
  );
  return {
    summary: answer.summary,
    findings: mergeDuplicates(findings, [...shownOnly, ...repeats]),
    unconfirmed: checked.unconfirmed,
    suppressed: checked.suppressed,
    patterns: answer.patterns,
    unfinished: checked.unread,
  };
}

function isAtSamePlace(a: Finding, b: Finding): boolean {
  return byPlace(a, b) === 0 && a.side === b.side && a.category === b.category;
}

async function ask(
  { brief, caller, sources }: Reviewer,
  input: SynthesisInput,
  { cache, reviewId }: Memo,
): Promise<z.infer<typeof SynthesisAnswer>> {
  const uses = await findStaleUses(input.changedNames, sources);
  const key = digest(synthesisPrompt({ ...brief, description: null }, input, uses));
  const cached = await cache.get(key, SynthesisAnswer);
  if (cached) return cached;
  const changed = new Set(input.files.map(({ path }) => path));
  const conversation = new Conversation(caller, synthesisPrompt(brief, input, uses), {
    maxTokens: SYNTHESIS_OUTPUT_TOKENS,
  });
  const raw = await conversation.answer(SynthesisAnswer, ({ candidates }) =>
    candidates.every(({ path }) => changed.has(path)),
  );
  const patterns = await Promise.all(
    raw.patterns.slice(0, MAX_PATTERNS).map(async ({ text, domain }) => ({
      text: await tidy(text, MAX_PATTERN_CHARS),
      domain: await tidy(domain, MAX_DOMAIN_CHARS),
    })),
  );
  const answer = { ...raw, summary: await tidy(raw.summary, MAX_SUMMARY_CHARS), patterns };
  await cache.put(key, SynthesisAnswer, answer, reviewId);
  return answer;
}

async function check(
  reviewer: Reviewer,
  { files }: SynthesisInput,
  candidates: Candidate[],
  { cache, reviewId }: Memo,
): Promise<Verified> {
  if (candidates.length === 0) return { findings: [], unconfirmed: [], suppressed: [], reads: [], unread: null };
  const diffs = await reviewer.sources.diffs();
  const pieces = files
    .filter((file) => candidates.some(({ path }) => path === file.path))
    .map(({ path, oldPath }): Piece => {
      const hunks = diffs.get(path) ?? [];
      return { path, oldPath, status: oldPath ? 'renamed' : 'modified', remarks: [], hunks, alone: true };
    });
  const key = digest([promptFor('confirm', { ...reviewer.brief, description: null }, pieces), candidates]);
  const cached = await cache.get(key, CachedCheck);
  if (cached && (await groundsChecker(reviewer.sources)(cached))) return cached;
  const verified = await verify(reviewer, pieces, candidates);
  if (verified.unread === null) await cache.put(key, CachedCheck, verified, reviewId);
  return verified;
}
