// Runs the real workflow, with handlers that crash or run twice and executions that die.
import type { WorkflowServices } from '../../../functions/service/services.ts';
import { runStep } from '../../../functions/workflow/steps.ts';
import { execute } from '../../../local/interpreter/interpreter.ts';
import type { ExecutionInput, WorkflowStarter } from '../../../shared/contracts/ports/ports.ts';
import { reviewWorkflow, STEPS, type Step } from '../../../statemachine/definition.ts';
import type { Actor } from './scheduler.ts';
import type { World } from './world.ts';

const DEFINITION = reviewWorkflow((step) => step);
const named = (name: string) => Object.assign(new Error(name), { name });

export function simulatedWorkflow(world: World, services: () => WorkflowServices): WorkflowStarter {
  const { scheduler, random, conditions } = world;
  const port = world.storagePort('starter', 'ThrottlingException');
  const statuses = new Map<string, 'running' | 'ended'>();
  let runs = 0;

  function begin(name: string, input: ExecutionInput): void {
    if (conditions.platform === 'aws' ? statuses.has(name) : statuses.get(name) === 'running') return;
    statuses.set(name, 'running');
    const execution: Actor = { name, input };
    const handlerRuns: Actor[] = [];
    let hasEnded = false;
    const end = (outcome: string, detail = '') => {
      hasEnded = true;
      statuses.set(name, 'ended');
      world.count(outcome, `${name} ${detail}`);
    };

    function run(step: Step, event: unknown, delayMs: number, isSlow = false): Promise<unknown> {
      const actor: Actor = { name: `${name} ${step}#${++runs}`, input, role: step, isSlow };
      handlerRuns.push(actor);
      const work = () => runStep(step, services(), event);
      return scheduler.spawn(actor, work, () => named('Runtime.ExitError'), delayMs);
    }

    async function invoke(step: Step, event: unknown): Promise<unknown> {
      const first = run(step, event, random.between(1, 60));
      if (!random.chance(world.rates.twice)) return first;
      const how = random.pick(['at once', 'later', 'after its reply was lost'] as const);
      world.count(`fault: handler runs twice, ${how}`, step);
      if (how === 'after its reply was lost') {
        await first.catch(() => {});
        throw named('Lambda.ServiceException');
      }
      run(step, event, random.between(1, how === 'later' ? 5000 : 100), random.chance(0.6)).catch(() => {});
      return first;
    }

    let failuresInARow = 0;
    const counted = (step: Step, event: unknown) =>
      invoke(step, event).then(
        (output) => {
          failuresInARow = 0;
          return output;
        },
        (error) => {
          if (step !== 'reviewUnit' && ++failuresInARow === 4) world.count('fault: four attempts fail in a row');
          throw error;
        },
      );
    const handlers = Object.fromEntries(STEPS.map((step) => [step, (event: unknown) => counted(step, event)]));
    const runToEnd = async () => {
      const outcome = await execute(DEFINITION, input, { handlers });
      if (outcome.status === 'FAILED') end('execution: failed', outcome.error);
      else end('execution: succeeded');
    };
    scheduler.after(random.between(1, 200), runToEnd, execution);

    if (!random.chance(world.rates.death)) return;
    const die = () => {
      if (hasEnded || world.rates.death === 0) return;
      // Step Functions leaves running tasks alone. Locally they are in the process that died.
      for (const actor of [execution, ...(conditions.platform === 'local' ? handlerRuns : [])]) actor.isDead = true;
      end('fault: execution dies');
    };
    scheduler.after(random.between(1, random.pick([500, 8000])), die, scheduler.outside);
  }

  return {
    start: (name, input) => world.call(port, `start ${name}`, true, () => begin(name, input)),
    status: (name) => world.call(port, `status ${name}`, false, () => statuses.get(name) ?? 'unknown'),
  };
}
