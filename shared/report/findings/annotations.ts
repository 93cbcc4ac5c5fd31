// A review as marks on lines, for tools that take an empty list to mean clean code.
import type { Review } from '../../api/responses.ts';
import { digest } from '../../hash.ts';
import type { Issue, Severity } from '../../review/issue.ts';
import { json, jsonReporter } from '../json-reporter.ts';
import type { Reporter } from '../reporter.ts';
import { describeDecision, openIssues, VERDICT_LABELS, verdictOf } from '../verdict.ts';
import { count } from '../wording.ts';

export const RULES = {
  bug: 'A defect in the changed code',
  security: 'A security flaw in the changed code',
  performance: 'A performance problem in the changed code',
  architecture: 'A design problem in the changed code',
  rule: "A breach of the repository's rules",
  unconfirmed: 'A suspicion that could not be checked',
  unreviewed: 'Changed code that no model read',
} as const;

export interface Annotation {
  rule: keyof typeof RULES;
  /** The same from one push to the next. */
  fingerprint: string;
  severity: Severity;
  path: string;
  startLine: number;
  endLine: number;
  message: string;
}

const UNREAD_FILES_LISTED = 500;
/** Both formats need a file, even for what concerns the whole review. */
const WHOLE_REVIEW = '.winnow.yml';

/** @param render Gets no review for an empty change, the only notice that is ever printed in these formats. */
export function findingsReporter(render: (annotations: Annotation[], review?: Review) => object): Reporter {
  const review = (ended: Review): string => json(render(annotationsOf(ended), ended));
  return { ...jsonReporter, review, status: review, notice: () => json(render([])) };
}

function annotationsOf(review: Review): Annotation[] {
  const { result, error } = review;
  if (!result) {
    const cause = error?.message ?? describeDecision(review) ?? `${VERDICT_LABELS[verdictOf(review)]}.`;
    return [unread(WHOLE_REVIEW, `The change has not been reviewed. ${cause}`)];
  }
  const files = result.files.filter(({ disposition }) => disposition === 'unreviewed');
  const unlisted = files.length - UNREAD_FILES_LISTED;
  return [
    ...openIssues(result.issues).map(ofIssue),
    ...result.unconfirmed.map(({ severity, path, line, title, reason }): Annotation => {
      const message = `Suspected, but not confirmed (${reason}): ${title}`;
      return { rule: 'unconfirmed', fingerprint: digest([path, title]), severity, path, ...onLine(line), message };
    }),
    ...files
      .slice(0, UNREAD_FILES_LISTED)
      .map(({ path, reason }) => unread(path, `This file was not wholly reviewed${reason ? `: ${reason}` : ''}.`)),
    ...(unlisted > 0 ? [unread(WHOLE_REVIEW, `${count(unlisted, 'more file')} went unreviewed.`)] : []),
    ...(!result.complete && files.length === 0 ? [unread(WHOLE_REVIEW, 'The review is incomplete.')] : []),
  ];
}

function ofIssue({ id, category, severity, path, side, startLine, endLine, title, body, excerpt }: Issue): Annotation {
  const common = { rule: category, fingerprint: id, severity, path };
  const message = `${title}\n\n${body}`;
  if (side === 'new') return { ...common, startLine: Math.max(1, startLine), endLine: Math.max(1, endLine), message };
  // These formats know only the head, so the mark goes on a line beside the gap.
  const beside = excerpt.findLast(({ kind }) => kind !== 'removed')?.line ?? 1;
  return {
    ...common,
    ...onLine(beside),
    message: `${message}\n\nThis is about removed code, at line ${startLine} of the base.`,
  };
}

function unread(path: string, message: string): Annotation {
  return {
    rule: 'unreviewed',
    fingerprint: digest(['unreviewed', path]),
    severity: 'high',
    path,
    ...onLine(1),
    message,
  };
}

function onLine(line: number): Pick<Annotation, 'startLine' | 'endLine'> {
  return { startLine: Math.max(1, line), endLine: Math.max(1, line) };
}
