import { ArnFormat, Aws, Stack, Validations } from 'aws-cdk-lib';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { DefinitionBody, LogLevel, StateMachine, StateMachineType } from 'aws-cdk-lib/aws-stepfunctions';
import { Construct } from 'constructs';
import { reviewWorkflow, STEPS, type Step } from '../statemachine/definition.ts';
import { allow } from './allow.ts';
import { createLogGroup } from './log-group.ts';
import type { ServiceFunction } from './service-function.ts';

export class Workflow extends Construct {
  readonly stateMachine: StateMachine;
  /** Fixed, since a step that starts executions could not refer to the machine that refers to it. */
  private readonly machineName = `${Stack.of(this).stackName}-Reviews`;

  constructor(scope: Construct, steps: Record<Step, ServiceFunction>) {
    super(scope, 'Workflow');
    const arns = Object.fromEntries(STEPS.map((step) => [step, steps[step].lambda.functionArn]));
    const role = new Role(this, 'Role', { assumedBy: new ServicePrincipal('states.amazonaws.com') });
    allow(role, { actions: ['lambda:InvokeFunction'], resources: Object.values(arns) });

    // Under this prefix the account's log delivery policy, whose size is limited, need not grow.
    const destination = createLogGroup(this, `/aws/vendedlogs/states/${Aws.STACK_NAME}`);
    this.stateMachine = new StateMachine(this, 'StateMachine', {
      stateMachineName: this.machineName,
      stateMachineType: StateMachineType.STANDARD,
      definitionBody: DefinitionBody.fromString(JSON.stringify(reviewWorkflow((step) => `\${${step}}`))),
      definitionSubstitutions: arns,
      role,
      logs: { destination, level: LogLevel.ALL, includeExecutionData: false },
    });
    Validations.of(role).acknowledge({
      id: 'AwsSolutions-IAM5[Resource::*]',
      reason: 'The actions that set up log delivery take no resource.',
    });
    Validations.of(this.stateMachine).acknowledge({
      id: 'AwsSolutions-SF2',
      reason: "An execution's history already times every step, and X-Ray would be billed for the same.",
    });
  }

  allowStarting({ role, lambda }: ServiceFunction): void {
    const arnOf = (resource: string, resourceName: string): string =>
      Stack.of(this).formatArn({ service: 'states', resource, resourceName, arnFormat: ArnFormat.COLON_RESOURCE_NAME });
    const stateMachineArn = arnOf('stateMachine', this.machineName);
    const executions = arnOf('execution', `${this.machineName}:*`);
    lambda.addEnvironment('WINNOW_STATE_MACHINE_ARN', stateMachineArn);
    allow(role, { actions: ['states:StartExecution'], resources: [stateMachineArn] });
    allow(role, {
      actions: ['states:DescribeExecution'],
      resources: [executions],
      wildcardReason: 'Executions of this one state machine are named at run time.',
    });
  }
}
