import type { CSSProperties, ReactNode } from 'react';
import { count, grouped, joinFacts } from '../../../shared/core/base/text.ts';
import { linesChanged } from '../../../shared/core/review/result.ts';
import { visibleText } from '../diff/visible-text.tsx';
import { type Entry, sharesOf } from './folder-tree.ts';

interface Props {
  entry: Entry;
  box: CSSProperties;
  fileHref: (path: string) => string;
  open: (entry: Entry) => void;
}

export function Tile({ entry, box, fileHref, open }: Props): ReactNode {
  const { name, kind, files } = entry;
  const shares = sharesOf(files);
  const file = kind === 'file' ? files[0] : undefined;
  const facts = joinFacts(
    count(linesChanged(files), 'line'),
    file ? file.disposition : shares.map((share) => `${grouped(share.files)} ${share.disposition}`).join(', '),
    file?.reason,
  );
  const shared = { className: 'coverage-tile', style: box, title: `${file?.path ?? name}\n${facts}` };
  const face = (
    <>
      {shares.map(({ disposition, weight }) => (
        <span key={disposition} className="coverage-fill" data-disposition={disposition} style={{ flexGrow: weight }} />
      ))}
      <span className="coverage-label">
        <strong>{visibleText(name)}</strong> <span>{facts}</span>
      </span>
    </>
  );
  return file ? (
    <a {...shared} href={fileHref(file.path)}>
      {face}
    </a>
  ) : (
    <button {...shared} type="button" onClick={() => open(entry)}>
      {face}
    </button>
  );
}
