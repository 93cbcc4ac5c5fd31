import type { ReactNode } from 'react';
import type { Progress } from '../../../shared/contracts/api/responses.ts';
import { describeProgress } from '../../../shared/service/report/wording.ts';
import { Meter } from '../ui/labels.tsx';

export function ProgressBar({ progress }: { progress: Progress }): ReactNode {
  const { filesDone, filesTotal } = progress;
  return (
    <div className="stack tight grow">
      <p className="fine">{describeProgress(progress)}</p>
      <Meter share={filesTotal > 0 ? filesDone / filesTotal : 0} />
    </div>
  );
}
