import { Stack, Validations } from 'aws-cdk-lib';
import { PolicyStatement, type Role } from 'aws-cdk-lib/aws-iam';
import { flattenCfnReference } from 'cdk-nag/lib/utils/flatten-cfn-reference.js';

interface Permission {
  actions: string[];
  resources: string[];
  conditions?: Record<string, unknown>;
  /** Why these resources need a wildcard. cdk-nag fails the synth for any wildcard that has no reason. */
  wildcardReason?: string;
}

export function allow(role: Role, { wildcardReason, ...statement }: Permission): void {
  role.addToPolicy(new PolicyStatement(statement));
  if (!wildcardReason) return;
  for (const resource of statement.resources) {
    const finding = flattenCfnReference(Stack.of(role).resolve(resource));
    Validations.of(role).acknowledge({ id: `AwsSolutions-IAM5[Resource::${finding}]`, reason: wildcardReason });
  }
}
