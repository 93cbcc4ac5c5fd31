// The whole service in one process, with no socket and no daemon.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createApp } from '../functions/api/app.ts';
import type { Fetch } from '../shared/api/client.ts';
import type { ExecutionInput, WorkflowStarter } from '../shared/store/ports.ts';
import { readEnvironment } from './environment.ts';
import { expireBlobs } from './expire-blobs.ts';
import type { ExecuteOptions } from './interpreter/interpreter.ts';
import { type LocalServices, openLocalServices } from './local-services.ts';
import { runWorkflow } from './run-workflow.ts';
import { signedUploads } from './signed-uploads.ts';
import { createLocalStarter } from './starter.ts';

export interface RuntimeOptions {
  env: NodeJS.ProcessEnv;
  /** Hands executions to a worker process that outlives this one. */
  detach?: boolean;
  /** Replaces some of the services. */
  adapt?: (services: LocalServices) => LocalServices;
  interpreter?: Omit<ExecuteOptions, 'handlers'>;
}

export interface Runtime {
  fetch: Fetch;
  workflow: WorkflowStarter;
  /** Resolves when the executions that this process began have ended. */
  idle(): Promise<void>;
  close(): Promise<void>;
}

export function openRuntime({
  env,
  detach = false,
  adapt = (services) => services,
  interpreter,
}: RuntimeOptions): Runtime {
  const environment = readEnvironment(env);
  const { home } = environment;
  const services = adapt(openLocalServices(environment));
  const workflow = createLocalStarter({
    dir: join(home, 'locks'),
    async run(input: ExecutionInput) {
      const outcome = await runWorkflow(services, input, interpreter);
      if (outcome.status === 'FAILED') services.logFault(`${outcome.error}: ${outcome.cause}`);
    },
    // The bundles lie side by side.
    ...(detach && { detachTo: { script: fileURLToPath(new URL('./worker.js', import.meta.url)), env } }),
  });
  const uploads = signedUploads(services.blobs);
  const app = createApp({ ...services, workflow, uploadAddress: uploads.address });
  app.route('/', uploads.routes);
  const expiring = expireBlobs(join(home, 'blobs'), join(home, 'last-expiry')).catch(services.logFault);
  return {
    fetch: (request) => app.fetch(request),
    workflow,
    idle: workflow.idle,
    async close() {
      await Promise.all([workflow.idle(), expiring]);
      services.close();
    },
  };
}
