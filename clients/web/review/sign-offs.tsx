import type { ReactNode } from 'react';
import { Link } from 'wouter';
import type { Result, Review } from '../../../shared/contracts/api/responses.ts';
import { grouped } from '../../../shared/core/base/text.ts';
import { signOffSections } from '../../../shared/service/report/sign-off.ts';
import { fileHref } from '../common/addresses.ts';
import { visibleText } from '../diff/visible-text.tsx';
import { ListSection } from '../ui/section.tsx';

const PATHS_SHOWN = 25;
const HOW_TO_PASS = 'Read them, then use Approve. It holds for these files until they change.';

export function SignOffs({ review, result }: { review: Review; result: Result }): ReactNode {
  return signOffSections(result.files, PATHS_SHOWN, review).map(({ title, waiting, total, groups }) => (
    <ListSection key={title} title={title} amount={total} hint={waiting ? HOW_TO_PASS : undefined}>
      {groups.map(({ label, paths, more }) => (
        <li key={label}>
          <div className="grow">
            <strong>{label}</strong>
            {paths.map((path) => (
              <p key={path}>
                <Link href={fileHref(review.id, path)}>
                  <code>{visibleText(path)}</code>
                </Link>
              </p>
            ))}
            {more > 0 && <p className="muted">and {grouped(more)} more</p>}
          </div>
        </li>
      ))}
    </ListSection>
  ));
}
