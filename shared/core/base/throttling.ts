/** Those of DynamoDB, S3, Step Functions and Secrets Manager, known by name so that no SDK is loaded. */
const THROTTLING_ERRORS = [
  'ProvisionedThroughputExceededException',
  'RequestLimitExceeded',
  'ThrottlingException',
  'SlowDown',
  'ExecutionLimitExceeded',
];

/** Whether an AWS service was still asking for less when its client's retries ran out. */
export function isThrottled(error: unknown): boolean {
  return (
    typeof error === 'object' && error !== null && 'name' in error && THROTTLING_ERRORS.includes(String(error.name))
  );
}
