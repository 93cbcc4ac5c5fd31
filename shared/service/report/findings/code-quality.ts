import type { Severity } from '../../../core/review/issue.ts';
import type { Reporter } from '../reporter.ts';
import { findingsReporter } from './annotations.ts';

const LEVELS: Record<Severity, string> = { critical: 'blocker', high: 'critical', medium: 'major', low: 'minor' };

/** GitLab's Code Quality report. */
export const codeQualityReporter: Reporter = findingsReporter((annotations) =>
  annotations.map(({ rule, fingerprint, severity, path, startLine, endLine, message }) => ({
    description: message,
    check_name: `winnow/${rule}`,
    fingerprint,
    severity: LEVELS[severity],
    location: { path, lines: { begin: startLine, end: endLine } },
  })),
);
