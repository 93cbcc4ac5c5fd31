import { Metric } from 'aws-cdk-lib/aws-cloudwatch';

export const SERVICE_NAME = 'winnow';
export const CAP_ALARM_PERCENT = 80;

const STATISTICS = {
  ReviewsEnded: 'Sum',
  ReviewsFailed: 'Sum',
  ReviewsIncomplete: 'Sum',
  CostCents: 'Sum',
  Faults: 'Sum',
  SpendingCapUsed: 'Maximum',
} as const;

/** A metric that the functions write. */
export function serviceMetric(metricName: keyof typeof STATISTICS): Metric {
  return new Metric({
    namespace: 'Winnow',
    metricName,
    dimensionsMap: { service: SERVICE_NAME },
    statistic: STATISTICS[metricName],
  });
}
