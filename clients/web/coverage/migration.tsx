import { type ReactNode, useMemo } from 'react';
import { clip, count, grouped } from '../../../shared/core/base/text.ts';
import type { FileEntry, RepeatedEdit } from '../../../shared/core/review/result.ts';
import { visibleText } from '../diff/visible-text.tsx';
import { Table } from './table.tsx';
import { useFirst } from './use-first.tsx';

type Linked = { fileHref: (path: string) => string };

const LONGEST_CODE = 240;

function Code({ text, kind }: { text: string; kind: 'before' | 'after' }): ReactNode {
  if (text.trim() === '') return <em>nothing</em>;
  return <code className={`coverage-${kind}`}>{visibleText(clip(text.trim(), LONGEST_CODE))}</code>;
}

function Edit({ before, after }: { before: string; after: string }): ReactNode {
  return (
    <>
      <Code text={before} kind="before" /> → <Code text={after} kind="after" />
    </>
  );
}

interface PlacesProps {
  places: RepeatedEdit['leftovers'];
  atFirst: number;
  hrefOf: (path: string) => string | undefined;
}

function Places({ places, atFirst, hrefOf }: PlacesProps): ReactNode {
  const byLabel = new Map(places.map(({ path, line }) => [`${path}:${line}`, path]));
  const [shown, more] = useFirst([...byLabel], atFirst);
  return (
    <div className="coverage-places">
      {shown.map(([label, path]) => (
        <a key={label} href={hrefOf(path)}>
          {visibleText(label)}
        </a>
      ))}
      {more}
    </div>
  );
}

/** What someone who must sign off a migration needs, in the order in which they need it. */
export function Migration({
  files,
  edits,
  fileHref,
}: { files: FileEntry[]; edits: RepeatedEdit[] } & Linked): ReactNode {
  const byHand = useMemo(
    () => files.filter(({ handLines }) => handLines).sort((a, b) => (b.handLines ?? 0) - (a.handLines ?? 0)),
    [files],
  );
  const handRows = byHand.map(({ path, handLines = 0, disposition }) => [
    <a key="file" className="coverage-path" href={fileHref(path)}>
      {visibleText(path)}
    </a>,
    grouped(handLines),
    disposition === 'unreviewed' ? (
      <strong key="read" className="coverage-unread">
        Not read
      </strong>
    ) : (
      'Read'
    ),
  ]);
  const rareRows = edits.flatMap(({ after, variants }) =>
    variants.map((variant) => [
      <Edit key="edit" {...variant} />,
      <Code key="usual" text={after} kind="after" />,
      <Places key="places" places={variant.places} atFirst={4} hrefOf={fileHref} />,
    ]),
  );
  // A leftover is often in a file that the change does not touch, which has no diff to link to.
  const changed = new Set(files.map(({ path }) => path));
  const leftoverRows = edits
    .filter(({ leftovers }) => leftovers.length > 0)
    .map(({ before, leftovers }) => [
      <Code key="old" text={before} kind="before" />,
      <Places
        key="places"
        places={leftovers}
        atFirst={4}
        hrefOf={(path) => (changed.has(path) ? fileHref(path) : undefined)}
      />,
    ]);
  const repeatedRows = edits.map((edit) => [
    <Edit key="edit" {...edit} />,
    `${grouped(edit.count)} in ${count(edit.files, 'file')}`,
    grouped(edit.shown),
    <Places key="examples" places={edit.examples} atFirst={1} hrefOf={fileHref} />,
  ]);
  return (
    <>
      <Table
        title="Edits made by hand"
        columns={['File', 'Lines', 'Review']}
        numeric={['Lines', 'Review']}
        rows={handRows}
      />
      <Table title="Rare edits" columns={['Edit', 'Others have', 'Where']} rows={rareRows} />
      <Table title="Leftovers" columns={['Old form', 'Remains at']} rows={leftoverRows} />
      <Table
        title="Repeated edits"
        columns={['Before → after', 'Times', 'Read', 'Example']}
        numeric={['Times', 'Read']}
        rows={repeatedRows}
      />
    </>
  );
}
