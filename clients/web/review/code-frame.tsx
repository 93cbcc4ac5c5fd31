import { type ReactNode, useState } from 'react';
import type { ExcerptLine, Fix } from '../../../shared/core/review/issue.ts';
import { excerptText, SIGNS } from '../../../shared/service/report/wording.ts';
import { visibleText } from '../diff/visible-text.tsx';

export function CodeFrame({ lines }: { lines: ExcerptLine[] }): ReactNode {
  return (
    <div className="code-frame">
      {lines.map((line) => (
        <div
          key={`${line.kind}${line.line}`}
          className={`frame-line frame-${line.kind} ${line.marked ? 'frame-marked' : ''}`}
        >
          <span className="frame-number">{line.line}</span>
          <span className="frame-sign">{SIGNS[line.kind]}</span>
          <code>{visibleText(excerptText(line))}</code>
        </div>
      ))}
    </div>
  );
}

export function SuggestedFix({ fix, excerpt }: { fix: Fix; excerpt: ExcerptLine[] }): ReactNode {
  const { startLine, endLine, replacement } = fix;
  const before = excerpt
    .filter(({ kind, line }) => kind !== 'removed' && line >= startLine && line <= endLine)
    .map((line): ExcerptLine => ({ ...line, kind: 'removed', marked: false }));
  const after = (replacement === '' ? [] : replacement.split('\n')).map(
    (text, index): ExcerptLine => ({ kind: 'added', line: startLine + index, text, marked: false }),
  );
  const range = endLine > startLine ? `lines ${startLine}–${endLine}` : `line ${startLine}`;
  return (
    <div className="box suggested-fix">
      <div className="box-head row spread fine">
        <span>
          Suggested fix: {replacement === '' ? 'delete' : 'replace'} {range}
        </span>
        {replacement !== '' && <CopyButton text={replacement} />}
      </div>
      <CodeFrame lines={[...before, ...after]} />
    </div>
  );
}

function CopyButton({ text }: { text: string }): ReactNode {
  const [label, setLabel] = useState('Copy');
  // Browsers offer the clipboard only over HTTPS and on loopback.
  if (!navigator.clipboard) return null;
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(text).then(
      () => setLabel('Copied'),
      () => setLabel('Not allowed'),
    );
  return (
    <button type="button" className="button small" aria-live="polite" onClick={copy} onBlur={() => setLabel('Copy')}>
      {label}
    </button>
  );
}
