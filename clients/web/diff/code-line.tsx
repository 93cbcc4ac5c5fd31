import { memo, type ReactNode, useMemo, useState } from 'react';
import { clip, count } from '../../../shared/core/base/text.ts';
import { SIGNS } from '../../../shared/service/report/wording.ts';
import { changedWords } from './changed-words.ts';
import type { Line, Pair } from './lines.ts';
import { segmentsOf } from './segments.ts';
import type { Span } from './types.ts';
import { useTokens } from './use-tokens.ts';
import { visibleText } from './visible-text.tsx';
import './code-line.css';

const FIRST_SHOWN = 1000;
const SHOWN_PER_CLICK = 20_000;

function changedSpans({ kind, text, counterpart }: Line): Span[] {
  if (counterpart === undefined) return [];
  return kind === 'added' ? changedWords(counterpart, text).added : changedWords(text, counterpart).removed;
}

function LongLine({ text }: { text: string }): ReactNode {
  const [shown, setShown] = useState(FIRST_SHOWN);
  return (
    <>
      {visibleText(clip(text, shown))}
      {text.length > shown && (
        <button type="button" className="diff-more" onClick={() => setShown(shown + SHOWN_PER_CLICK)}>
          Show {count(Math.min(text.length - shown, SHOWN_PER_CLICK), 'more character')}
        </button>
      )}
    </>
  );
}

function Highlighted({ line }: { line: Line }): ReactNode {
  const tokens = useTokens(line);
  const spans = useMemo(() => changedSpans(line), [line]);
  return segmentsOf(tokens ?? [{ text: line.text, scope: '' }], spans).map(({ text, scope, start, changed }) =>
    scope || changed ? (
      <span key={start} className={changed ? `${scope} diff-word` : scope}>
        {visibleText(text)}
      </span>
    ) : (
      visibleText(text)
    ),
  );
}

/** Signs and numbers are drawn by the style sheet, so that copying takes only the code. */
function Code({ line, side = '' }: { line: Line; side?: string }): ReactNode {
  return (
    <span className={`diff-code ${side}`} data-kind={line.kind} data-sign={SIGNS[line.kind]}>
      {line.text.length > FIRST_SHOWN ? <LongLine text={line.text} /> : <Highlighted line={line} />}
    </span>
  );
}

export const UnifiedLine = memo(function UnifiedLine({ line, flagged }: { line: Line; flagged: boolean }): ReactNode {
  const { kind, oldLine, newLine } = line;
  return (
    <div className="diff-line" data-flagged={flagged || undefined}>
      <span className="diff-number" data-kind={kind} data-number={kind === 'added' ? '' : oldLine} />
      <span className="diff-number" data-kind={kind} data-number={kind === 'removed' ? '' : newLine} />
      <Code line={line} />
    </div>
  );
});

function Half({ line, side }: { line: Line | undefined; side: 'old' | 'new' }): ReactNode {
  if (!line) return <span className="diff-blank" />;
  return (
    <>
      <span className="diff-number" data-kind={line.kind} data-number={side === 'old' ? line.oldLine : line.newLine} />
      <Code line={line} side={`diff-${side}`} />
    </>
  );
}

export const SplitLine = memo(function SplitLine({ pair, flagged }: { pair: Pair; flagged: boolean }): ReactNode {
  return (
    <div className="diff-line diff-pair" data-flagged={flagged || undefined}>
      <Half line={pair.left} side="old" />
      <Half line={pair.right} side="new" />
    </div>
  );
});
