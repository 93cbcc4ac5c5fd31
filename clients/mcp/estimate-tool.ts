import type { McpServer } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { Quote } from '../../shared/contracts/api/responses.ts';
import { linesChanged, wasRead } from '../../shared/core/review/result.ts';
import type { Change } from '../../shared/edges/checkout/collect-change.ts';
import { describeRead } from '../../shared/service/report/coverage.ts';
import { printableLine } from '../../shared/service/report/printable.ts';
import { describeEstimate } from '../../shared/service/report/wording.ts';
import { withClient } from '../service/connect.ts';
import { describeChange, describeLeftOut } from '../service/describe-change.ts';
import { describeEmpty } from '../service/upload-change.ts';
import { ChangeArguments, findChange, requestFor } from './change-arguments.ts';
import type { Answer, Session } from './session.ts';
import { describeSkipped, SkippedGroups, skippedGroups } from './skipped-files.ts';
import { inToolTerms } from './tool-terms.ts';

const Estimate = z.object({
  summary: z.string(),
  files_to_review: z.int(),
  files_skipped: z.int(),
  skipped: SkippedGroups,
  total_lines_changed: z.int(),
  model_calls: z.int(),
  input_tokens: z.int(),
  estimated_cost_cents: z.number(),
  low_cost_cents: z.number(),
  high_cost_cents: z.number().describe('About nine bills in ten lie between low and high'),
  estimated_seconds: z.int(),
  cap_cents: z.number().nullable().describe('Null if there is nothing to review'),
  notes: z.array(z.string()),
});
type Estimate = z.infer<typeof Estimate>;

const NOTHING = {
  files_to_review: 0,
  files_skipped: 0,
  skipped: [],
  total_lines_changed: 0,
  model_calls: 0,
  input_tokens: 0,
  estimated_cost_cents: 0,
  low_cost_cents: 0,
  high_cost_cents: 0,
  estimated_seconds: 0,
  cap_cents: null,
  notes: [],
};

export function addEstimateTool(server: McpServer, session: Session): void {
  server.registerTool(
    'estimate_review',
    {
      title: 'Estimate a review',
      description: 'Says what review_code_changes would read and cost with the same arguments. It is free.',
      inputSchema: ChangeArguments,
      outputSchema: Estimate,
      annotations: { readOnlyHint: true },
    },
    (given) =>
      session.answer<Estimate>(async () => {
        const change = await findChange(session, given);
        if (change.patch.length === 0) {
          const summary = inToolTerms(describeEmpty(change));
          return { text: summary, structure: { ...NOTHING, summary } };
        }
        const quote = await withClient(async (client) =>
          client.quote(await requestFor(client, session, change, given)),
        );
        return estimateOf(change, quote);
      }),
  );
}

function estimateOf(change: Change, quote: Quote): Answer<Estimate> {
  const { files, estimate } = quote;
  const read = files.filter(wasRead).length;
  const structure = {
    summary: `A review of ${describeChange(change)} would read ${describeRead(files)}: ${describeEstimate(quote)}`,
    files_to_review: read,
    files_skipped: files.length - read,
    skipped: skippedGroups(files),
    total_lines_changed: linesChanged(files),
    model_calls: estimate.calls,
    input_tokens: estimate.inputTokens,
    estimated_cost_cents: estimate.costCents,
    low_cost_cents: estimate.lowCents,
    high_cost_cents: estimate.highCents,
    estimated_seconds: estimate.seconds,
    cap_cents: quote.capCents,
    notes: [...describeLeftOut(change), ...quote.notes].map(inToolTerms),
  };
  const lines = [structure.summary, ...describeSkipped(structure.skipped), ...structure.notes];
  return { text: lines.map(printableLine).join('\n'), structure };
}
