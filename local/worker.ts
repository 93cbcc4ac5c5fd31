// Runs one execution for a command that did not wait: node worker.js NAME INPUT
import { ExecutionInput } from '../shared/store/ports.ts';
import { openRuntime } from './runtime.ts';

const [name = '', input = ''] = process.argv.slice(2);
const runtime = openRuntime({ env: process.env });
await runtime.workflow.start(name, ExecutionInput.parse(JSON.parse(input)));
await runtime.close();
