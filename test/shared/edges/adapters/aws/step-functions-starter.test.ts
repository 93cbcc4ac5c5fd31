import { DescribeExecutionCommand, SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import { mockClient } from 'aws-sdk-client-mock';
import { createStepFunctionsStarter } from '../../../../../shared/edges/adapters/aws/step-functions-starter.ts';
import { starterContract } from '../../../../support/contracts/starter-contract.ts';
import { awsError, useDummyAccount } from './support.ts';

const ACCOUNT = 'arn:aws:states:us-east-1:123456789012';

useDummyAccount();
const sfn = mockClient(SFNClient);
const starter = createStepFunctionsStarter(`${ACCOUNT}:stateMachine:Reviews`);

starterContract('Step Functions', () => {
  const executions = new Map();
  const begun = [];
  sfn.reset();
  sfn
    .on(StartExecutionCommand, { stateMachineArn: `${ACCOUNT}:stateMachine:Reviews` })
    .callsFake(async ({ name, input }) => {
      const executionArn = `${ACCOUNT}:execution:Reviews:${name}`;
      const known = executions.get(executionArn);
      if (known && (known.input !== input || known.status !== 'RUNNING')) throw awsError('ExecutionAlreadyExists');
      if (!known) begun.push(JSON.parse(input));
      executions.set(executionArn, { input, status: 'RUNNING' });
      return { executionArn };
    });
  sfn
    .on(DescribeExecutionCommand)
    .callsFake(({ executionArn }) => executions.get(executionArn) ?? Promise.reject(awsError('ExecutionDoesNotExist')));
  const finish = (outcome) => {
    for (const execution of executions.values()) execution.status = outcome.toUpperCase();
  };
  return { starter, begun, finish };
});

test('a refusal is taken neither for a start nor for an unknown execution', async () => {
  sfn.reset();
  sfn.rejects(awsError('AccessDeniedException'));
  await expect(starter.start('one', { event: 'submit', reviewId: 'r', iteration: 1 })).rejects.toThrow('AccessDenied');
  await expect(starter.status('one')).rejects.toThrow('AccessDenied');
});
