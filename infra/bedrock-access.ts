import { Aws } from 'aws-cdk-lib';
import type { Role } from 'aws-cdk-lib/aws-iam';
import { allow } from './allow.ts';

const MODELS = 'anthropic.claude-*';

/** A call through a global profile is checked against the profile, the model here, and the model in no region. */
export function allowBedrock(role: Role): void {
  const bedrock = `arn:${Aws.PARTITION}:bedrock`;
  const profiles = `${bedrock}:${Aws.REGION}:${Aws.ACCOUNT_ID}:inference-profile/global.${MODELS}`;
  const streaming = {
    actions: ['bedrock:InvokeModelWithResponseStream'],
    wildcardReason: 'Each review chooses its own Claude model.',
  };
  allow(role, { ...streaming, resources: [profiles] });
  allow(role, {
    ...streaming,
    resources: [Aws.REGION, ''].map((region) => `${bedrock}:${region}::foundation-model/${MODELS}`),
    conditions: { ArnLike: { 'bedrock:InferenceProfileArn': profiles } },
  });
}
