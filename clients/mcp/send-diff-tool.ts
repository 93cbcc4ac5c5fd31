import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { WinnowError } from '../../shared/core/base/errors.ts';
import { count } from '../../shared/core/base/text.ts';
import { changeToSend } from '../../shared/edges/checkout/change-to-send.ts';
import { describeNothingToSend, Envelope, sendChange } from '../service/send-change.ts';
import { agentName } from './agent-name.ts';
import { BaseArgument, RepoArgument } from './change-arguments.ts';
import type { Session } from './session.ts';

const Arguments = z.strictObject({
  to: Envelope.shape.to.describe('Whose inbox'),
  subject: Envelope.shape.subject,
  base_branch: BaseArgument.describe('Send the commits since this branch, even if there is uncommitted work'),
  repo: RepoArgument,
});

const Receipt = z.object({
  diff_id: z.string(),
  link: z.string(),
  to: z.string(),
  subject: z.string(),
  files: z.int(),
  additions: z.int(),
  deletions: z.int(),
});

export function addSendDiffTool(server: McpServer, session: Session): void {
  server.registerTool(
    'send_diff',
    {
      title: 'Send a diff',
      description:
        "Puts the uncommitted work, or else the branch's commits, in a person's inbox in Winnow's web app, and gives " +
        'the link. No model reads it, and it is free.',
      inputSchema: Arguments,
      outputSchema: Receipt,
      annotations: { readOnlyHint: false, destructiveHint: false },
    },
    ({ to, subject, base_branch: base, repo }, context) =>
      session.answer(async () => {
        const { change } = await changeToSend(session.dirOf(repo), base);
        if (change.patch.length === 0) throw new WinnowError('empty_change', describeNothingToSend(change));
        const { diff, link, isLinkLocal } = await sendChange(change, {
          to,
          subject,
          base,
          sender: agentName(server, context),
        });
        const caveat = isLinkLocal ? ' The link works while `winnow serve` runs.' : '';
        return {
          text: `Sent ${change.label} to ${diff.to}, ${count(diff.stats.files, 'file')}: ${link}${caveat}`,
          structure: { diff_id: diff.id, link, to: diff.to, subject: diff.subject, ...diff.stats },
        };
      }),
  );
}
