import { DescribeExecutionCommand, SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import type { WorkflowStarter } from '../../../contracts/ports/ports.ts';
import { checkedExecutionName } from '../../../contracts/ports/storable.ts';
import { errorName } from '../../../core/base/errors.ts';
import { CLIENT_CONFIG } from './client-config.ts';

/** Unlike the local starter, this cannot run a name again once it has ended: starting it does nothing. */
export function createStepFunctionsStarter(stateMachineArn: string): WorkflowStarter {
  const client = new SFNClient(CLIENT_CONFIG);
  const executions = stateMachineArn.replace(':stateMachine:', ':execution:');
  return {
    async start(name, input) {
      try {
        await client.send(
          new StartExecutionCommand({
            stateMachineArn,
            name: checkedExecutionName(name),
            input: JSON.stringify(input),
          }),
        );
      } catch (error) {
        if (errorName(error) !== 'ExecutionAlreadyExists') throw error;
      }
    },

    async status(name) {
      try {
        const executionArn = `${executions}:${checkedExecutionName(name)}`;
        const { status } = await client.send(new DescribeExecutionCommand({ executionArn }));
        return status === 'RUNNING' ? 'running' : 'ended';
      } catch (error) {
        if (errorName(error) === 'ExecutionDoesNotExist') return 'unknown';
        throw error;
      }
    },
  };
}
