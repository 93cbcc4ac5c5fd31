// Stands in for Lambda's Node.js runtime: loads the handler, and answers one event at a time.
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

process.on('disconnect', () => process.exit());

const { LAMBDA_TASK_ROOT, _HANDLER, AWS_LAMBDA_FUNCTION_NAME, AWS_LAMBDA_FUNCTION_MEMORY_SIZE } = process.env;
const [, module, name] = /^(.*)\.([^.]+)$/.exec(_HANDLER);
const file = ['js', 'mjs', 'cjs'].map((extension) => `${LAMBDA_TASK_ROOT}/${module}.${extension}`).find(existsSync);
const exported = await import(pathToFileURL(file));
const handler = exported[name] ?? exported.default[name];

process.on('message', async ({ event, arn, timeoutMs }) => {
  const deadline = Date.now() + timeoutMs;
  const context = {
    awsRequestId: crypto.randomUUID(),
    functionName: AWS_LAMBDA_FUNCTION_NAME,
    functionVersion: '$LATEST',
    invokedFunctionArn: arn,
    memoryLimitInMB: AWS_LAMBDA_FUNCTION_MEMORY_SIZE,
    getRemainingTimeInMillis: () => deadline - Date.now(),
  };
  let reply;
  try {
    reply = { payload: JSON.stringify((await handler(JSON.parse(event), context)) ?? null), failed: false };
  } catch (error) {
    const described = { errorType: error.name, errorMessage: error.message, trace: error.stack?.split('\n') };
    reply = { payload: JSON.stringify(described), failed: true };
  }
  process.send({ ...reply, peakMegabytes: process.resourceUsage().maxRSS / 1024 });
});
