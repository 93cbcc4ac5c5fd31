import { useVirtualizer } from '@tanstack/react-virtual';
import { type KeyboardEvent, memo, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { count } from '../../../shared/core/base/text.ts';
import type { Issue } from '../../../shared/core/review/issue.ts';
import { countOpen } from './file-rows.ts';
import { filterFiles } from './filter-files.ts';
import type { Target } from './fragment.ts';
import { LineCounts } from './line-counts.tsx';
import { TargetLink } from './target-link.tsx';
import type { ListedFile } from './types.ts';
import { visibleText } from './visible-text.tsx';
import './file-sidebar.css';

interface Props {
  files: ListedFile[];
  issues: Map<string, Issue[]>;
  current: string | undefined;
  go: (target: Target) => void;
}

function Entry({ file, open }: { file: ListedFile; open: number }): ReactNode {
  const cut = file.path.lastIndexOf('/');
  return (
    <>
      <span className="diff-entry-name">{visibleText(file.path.slice(cut + 1))}</span>
      <span>
        {open > 0 && (
          <span className="diff-badge" role="img" aria-label={count(open, 'open issue')}>
            {open}
          </span>
        )}
      </span>
      <span className="diff-entry-folder">
        <bdi dir="ltr">{visibleText(file.path.slice(0, Math.max(cut, 0)))}</bdi>
      </span>
      <LineCounts additions={file.additions} deletions={file.deletions} />
    </>
  );
}

export const FileSidebar = memo(function FileSidebar({ files, issues, current, go }: Props): ReactNode {
  const [filter, setFilter] = useState('');
  const shown = useMemo(() => filterFiles(files, filter), [files, filter]);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useVirtualizer({
    count: shown.length,
    overscan: 6,
    getScrollElement: () => scroller.current,
    estimateSize: () => 44,
  });
  const currentIndex = useMemo(() => shown.findIndex(({ path }) => path === current), [shown, current]);
  useEffect(() => {
    if (currentIndex >= 0) list.scrollToIndex(currentIndex);
  }, [list, currentIndex]);

  const onKeyDown = (event: KeyboardEvent<HTMLInputElement>): void => {
    if (event.key === 'Enter' && shown[0]) go({ kind: 'file', id: shown[0].path });
    if (event.key === 'Escape' && filter === '') event.currentTarget.blur();
  };
  return (
    <div className="diff-sidebar">
      <input
        type="search"
        aria-label="Filter files"
        placeholder="Filter files"
        value={filter}
        onChange={(event) => setFilter(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <p role="status">{filter && (shown.length > 0 ? count(shown.length, 'matching file') : 'No file matches.')}</p>
      <div className="diff-entries" ref={scroller}>
        <ul aria-label="Changed files" style={{ height: list.getTotalSize() }}>
          {list.getVirtualItems().map(({ index, start }) => {
            const file = shown[index];
            if (!file) return null;
            const { path } = file;
            return (
              <li key={path} style={{ top: start }} aria-posinset={index + 1} aria-setsize={shown.length}>
                <TargetLink to={{ kind: 'file', id: path }} go={go} title={path} aria-current={path === current}>
                  <Entry file={file} open={countOpen(issues.get(path))} />
                </TargetLink>
              </li>
            );
          })}
        </ul>
      </div>
    </div>
  );
});
