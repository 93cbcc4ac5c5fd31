import { DescribeExecutionCommand, SFNClient, StartExecutionCommand } from '@aws-sdk/client-sfn';
import type { WorkflowStarter } from '../../../contracts/ports/ports.ts';
import { errorName, WinnowError } from '../../../core/base/errors.ts';
import { CLIENT_CONFIG } from './client-config.ts';

const EXECUTION_NAME = /^[\w-]{1,80}$/;

/** Unlike the local starter, this cannot run a name again once it has ended: starting it does nothing. */
export function createStepFunctionsStarter(stateMachineArn: string): WorkflowStarter {
  const client = new SFNClient(CLIENT_CONFIG);
  const executions = stateMachineArn.replace(':stateMachine:', ':execution:');
  return {
    async start(name, input) {
      try {
        await client.send(
          new StartExecutionCommand({ stateMachineArn, name: checked(name), input: JSON.stringify(input) }),
        );
      } catch (error) {
        if (errorName(error) !== 'ExecutionAlreadyExists') throw error;
      }
    },

    async status(name) {
      try {
        const executionArn = `${executions}:${checked(name)}`;
        const { status } = await client.send(new DescribeExecutionCommand({ executionArn }));
        return status === 'RUNNING' ? 'running' : 'ended';
      } catch (error) {
        if (errorName(error) === 'ExecutionDoesNotExist') return 'unknown';
        throw error;
      }
    },
  };
}

function checked(name: string): string {
  if (EXECUTION_NAME.test(name)) return name;
  const rule = 'use 1 to 80 letters, digits, "_" and "-"';
  throw new WinnowError('invalid_request', `${JSON.stringify(name)} is not an execution name: ${rule}.`);
}
