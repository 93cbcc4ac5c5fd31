import { type ReactNode, useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import type { Issue } from '../../../shared/core/review/issue.ts';
import { headerKey, issueKey } from './file-rows.ts';
import { FileSidebar } from './file-sidebar.tsx';
import { fragmentOf, type Target } from './fragment.ts';
import { groupIssues, layOut, type RowCache, seek } from './layout.ts';
import { RowList } from './row-list.tsx';
import { Toolbar } from './toolbar.tsx';
import type { ListedFile, LoadFile } from './types.ts';
import { useContents } from './use-contents.ts';
import { useFragment } from './use-fragment.ts';
import { useFullscreen } from './use-fullscreen.ts';
import { useKeys } from './use-keys.ts';
import { useRowWindow } from './use-row-window.ts';
import { isNarrow, useView } from './use-view.ts';
import './diff-viewer.css';

export interface DiffViewerProps {
  files: ListedFile[];
  /** Called once for a path, when it comes into view. Give the viewer a new `key` for another diff. */
  loadFile: LoadFile;
  issues?: Issue[];
  /** What it draws should link to `#issue=ID`, as the default does. */
  renderIssue?: (issue: Issue) => ReactNode;
}

const NO_ISSUES: Issue[] = [];
/** Room for the file's header and the lines that the issue is about. */
const ABOVE_ISSUE = 164;
/** With fewer, the viewer may be too short to hold the list. */
const FILES_FOR_SIDEBAR = 6;

export function DiffViewer({ files, loadFile, issues = NO_ISSUES, renderIssue }: DiffViewerProps): ReactNode {
  const root = useRef<HTMLDivElement>(null);
  const scroller = useRef<HTMLElement>(null);
  const cache = useRef<RowCache>(new Map());
  const [view, setView] = useView();
  const [fullscreen, setFullscreen] = useFullscreen(root);
  const [sidebarChoice, setSidebar] = useState<boolean>();
  const [hint, setHint] = useState(false);
  const [folds, setFolds] = useState<ReadonlyMap<string, boolean>>(new Map());
  const { contents, request, retry } = useContents(loadFile);
  const sidebar = sidebarChoice ?? (!isNarrow() && (fullscreen || files.length >= FILES_FOR_SIDEBAR));

  const issuesByPath = useMemo(() => groupIssues(issues), [issues]);
  const layout = useMemo(() => {
    const states = files.map((file) => {
      const own = issuesByPath.get(file.path) ?? NO_ISSUES;
      const collapsed = folds.get(file.path) ?? (file.disposition === 'generated' && own.length === 0);
      return { file, content: contents.get(file.path), issues: own, view, collapsed };
    });
    return layOut(states, cache.current);
  }, [files, contents, issuesByPath, view, folds]);
  const { rows, headers } = layout;
  const shown = useRowWindow(layout, scroller);
  const current = rows[shown.cursor]?.path;

  useEffect(() => {
    const waiting = shown.items.flatMap(({ index }) => rows[index] ?? []).filter(({ path }) => !contents.has(path));
    request(waiting.filter(({ kind }) => kind === 'loading' || kind === 'issue').map(({ path }) => path));
  });

  const setFold = (path: string, collapsed: boolean): void => setFolds((known) => new Map(known).set(path, collapsed));
  const jumpToFile = (path: string): void => shown.jump({ key: headerKey(path), path, at: -1 }, 0);
  const fold = (path: string, collapsed: boolean): void => {
    setFold(path, collapsed);
    if (path === current) jumpToFile(path);
  };
  const reveal = ({ kind, id }: Target, unfold = true): boolean => {
    const path = kind === 'file' ? id : issues.find((issue) => issue.id === id)?.path;
    if (path === undefined || !headers.has(path)) return false;
    if (unfold) setFold(path, false);
    if (kind === 'file') jumpToFile(path);
    else shown.jump({ key: issueKey(id), path, at: 0 }, ABOVE_ISSUE);
    root.current?.scrollIntoView({ block: 'nearest' });
    return true;
  };
  const visit = (target: Target, unfold = true): void => {
    reveal(target, unfold);
    history.replaceState(history.state, '', location.pathname + location.search + fragmentOf(target));
    scroller.current?.focus({ preventScroll: true });
    if (isNarrow()) setSidebar(false);
  };
  // A stable function spares the sidebar a render for every line scrolled.
  const latestVisit = useRef(visit);
  useLayoutEffect(() => {
    latestVisit.current = visit;
  });
  const go = useCallback((target: Target) => latestVisit.current(target), []);
  const step = (kind: 'header' | 'issue', direction: 1 | -1) => (): void => {
    const row = seek(rows, shown.cursor, kind, direction);
    if (row) visit(row.kind === 'issue' ? { kind: 'issue', id: row.issue.id } : { kind: 'file', id: row.path }, false);
  };
  const actions = {
    j: step('header', 1),
    k: step('header', -1),
    n: step('issue', 1),
    p: step('issue', -1),
    x: () => {
      const header = rows[headers.get(current ?? '') ?? -1];
      if (header?.kind === 'header') fold(header.path, !header.collapsed);
    },
    s: () => setView(view === 'split' ? 'unified' : 'split'),
    f: () => setFullscreen(!fullscreen),
    b: () => setSidebar(!sidebar),
    '/': () => {
      flushSync(() => setSidebar(true));
      root.current?.querySelector<HTMLInputElement>('.diff-sidebar input')?.select();
    },
    '?': () => setHint(!hint),
    Escape: () => (hint ? setHint(false) : setFullscreen(false)),
  };
  useKeys(root, actions);
  useFragment(reveal);

  if (files.length === 0) return <p className="diff-notice">No files changed.</p>;
  const modal = fullscreen && { role: 'dialog', 'aria-modal': true, 'aria-label': 'Diff in fullscreen' };
  return (
    <div ref={root} className={fullscreen ? 'diff-viewer diff-fullscreen' : 'diff-viewer'} {...modal}>
      <Toolbar hasIssues={issues.length > 0} {...{ files, view, sidebar, fullscreen, hint, actions }} />
      <div className="diff-body" data-sidebar={sidebar}>
        {sidebar && <FileSidebar files={files} issues={issuesByPath} current={current} go={go} />}
        <RowList rows={rows} shown={shown} scroller={scroller} actions={{ go, fold, retry, renderIssue }} />
      </div>
    </div>
  );
}
