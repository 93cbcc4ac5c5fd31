import { MetricUnit } from '@aws-lambda-powertools/metrics';
import type { Notice } from '../../shared/contracts/api/notice.ts';
import { once } from '../../shared/core/base/once.ts';
import { openEventBus } from '../../shared/edges/adapters/aws/event-bus.ts';
import { emitMetrics, type Measurement } from './telemetry.ts';
import { requiredVariable } from './variables.ts';

const bus = once(async () => openEventBus(requiredVariable('WINNOW_EVENT_BUS')));

export async function announce(notice: Notice, capUsed: number): Promise<void> {
  // The event goes first, so that a step which is retried for its sake counts the review once.
  await (await bus()).put(notice);
  // An iteration with a result was counted when it ended, before any person's decision about it.
  const counted = notice.decided && notice.assessment !== null;
  emitMetrics([...(counted ? [] : measure(notice)), ['SpendingCapUsed', MetricUnit.Percent, capUsed * 100]]);
}

function measure({ error, complete, costCents }: Notice): Measurement[] {
  return [
    ['ReviewsEnded', MetricUnit.Count, 1],
    ['ReviewsFailed', MetricUnit.Count, error ? 1 : 0],
    ['ReviewsIncomplete', MetricUnit.Count, complete === false ? 1 : 0],
    ['CostCents', MetricUnit.NoUnit, costCents ?? 0],
  ];
}
