import { type ReactNode, useMemo } from 'react';
import type { Result } from '../../../shared/contracts/api/responses.ts';
import { count } from '../../../shared/core/base/text.ts';
import { describeRead } from '../../../shared/service/report/coverage.ts';
import { ChangeMap } from './change-map.tsx';
import { Migration } from './migration.tsx';
import { Spend } from './spend.tsx';
import './coverage.css';

export function Coverage({ result, fileHref }: { result: Result; fileHref: (path: string) => string }): ReactNode {
  const { files, edits } = result;
  const read = useMemo(() => describeRead(files), [files]);
  const total = result.filesReviewed + result.filesSkipped;
  return (
    <div className="coverage">
      <section>
        <h2>The change by folder</h2>
        <p>{files.length > 0 ? `Read ${read}.` : 'No files changed.'}</p>
        {files.length < total && <p>These are only the riskiest of {count(total, 'file')}.</p>}
        {files.length > 0 && <ChangeMap files={files} fileHref={fileHref} />}
      </section>
      <Spend result={result} />
      {edits.length > 0 && <Migration files={files} edits={edits} fileHref={fileHref} />}
    </div>
  );
}
