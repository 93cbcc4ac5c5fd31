import { type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react';
import type { Disposition, FileEntry } from '../../../shared/core/review/result.ts';
import { visibleText } from '../diff/visible-text.tsx';
import { childrenOf, type Entry, rootOf, sharesOf } from './folder-tree.ts';
import { Legend } from './legend.tsx';
import { Tile } from './tile.tsx';
import { tileBoxes } from './tile-boxes.ts';
import './change-map.css';

/** The trail is kept as names, so that it outlives a refresh of the files. */
function follow(root: Entry, names: string[]): { trail: Entry[]; children: Entry[] } {
  const trail = [root];
  let children = childrenOf(root);
  for (const name of names) {
    const next = children.find((child) => child.kind !== 'file' && child.name === name);
    if (!next) break;
    trail.push(next);
    children = childrenOf(next);
  }
  return { trail, children };
}

export function ChangeMap({ files, fileHref }: { files: FileEntry[]; fileHref: (path: string) => string }): ReactNode {
  const [only, setOnly] = useState<Disposition | null>(null);
  const [names, setNames] = useState<string[]>([]);
  const [width, setWidth] = useState(0);
  const frame = useRef<HTMLDivElement>(null);
  const shares = useMemo(() => sharesOf(files), [files]);
  const root = useMemo(() => rootOf(only ? files.filter((file) => file.disposition === only) : files), [files, only]);
  const { trail, children } = useMemo(() => follow(root, names), [root, names]);
  const height = children.length > 2 ? 360 : 200;

  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  const show = (entries: Entry[]): void => {
    setNames(entries.slice(1).map(({ name }) => name));
    // The button that was pressed is about to go.
    frame.current?.focus({ preventScroll: true });
  };
  const choose = (disposition: Disposition | null): void => {
    setOnly(disposition);
    setNames([]);
  };
  return (
    <>
      <Legend shares={shares} only={only} choose={choose} />
      <nav className="coverage-trail" aria-label="Folder shown">
        {trail.map((entry, index) => {
          const key = `${entry.name} ${entry.depth} ${entry.files.length}`;
          const label = index > 0 ? entry.name : `All ${only ?? 'changed'} files${entry.name && ` in ${entry.name}`}`;
          return index === trail.length - 1 ? (
            <strong key={key} aria-current="location">
              {visibleText(label)}
            </strong>
          ) : (
            <button key={key} type="button" onClick={() => show(trail.slice(0, index + 1))}>
              {visibleText(label)}
            </button>
          );
        })}
      </nav>
      <div className="coverage-map" ref={frame} tabIndex={-1} style={{ height }}>
        {width > 0 &&
          tileBoxes(children, width, height).map(({ entry, box }) => (
            <Tile key={entry.name} entry={entry} box={box} fileHref={fileHref} open={() => show([...trail, entry])} />
          ))}
      </div>
    </>
  );
}
