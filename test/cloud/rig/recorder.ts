// The proxy through which every function reaches AWS.
import { describeDynamoCall } from './dynamo-calls.ts';
import { exchange, serve } from './loopback.ts';
import { arnOf } from './names.ts';
import { describeS3Call } from './s3-calls.ts';

/** Each gives the operation, and the permissions that AWS would check for it. */
const DESCRIBERS = {
  dynamodb: describeDynamoCall,
  s3: describeS3Call,
  secretsmanager: ({ operation, input }, reply) => ({
    needs: [{ action: `secretsmanager:${operation}`, resource: JSON.parse(reply.body).ARN ?? input.SecretId }],
  }),
  states: ({ operation, input }) => ({
    needs: [{ action: `states:${operation}`, resource: input.stateMachineArn ?? input.executionArn }],
  }),
  events: ({ operation, input }, reply) => ({
    events: JSON.parse(reply.body).FailedEntryCount ? [] : input.Entries,
    needs: input.Entries.map(({ EventBusName: bus = 'default', Source, DetailType }) => ({
      action: `events:${operation}`,
      resource: bus.startsWith('arn:') ? bus : arnOf('events', `event-bus/${bus}`),
      context: { 'events:source': [Source], 'events:detail-type': [DetailType] },
    })),
  }),
};

/** @param upstreamOf Gives the address of the emulator of a service. */
export async function startRecorder(upstreamOf) {
  const calls = [];
  /** `beforeCall` lets a test act while a function's call is on its way. */
  const hooks = { beforeCall: undefined };
  const server = await serve(async ({ method, url: path, headers }, body) => {
    const url = new URL(path, 'http://127.0.0.1');
    const credential = url.searchParams.get('X-Amz-Credential') ?? /Credential=([^,]+)/.exec(headers.authorization)[1];
    const [caller, , , service] = credential.split('/');
    const operation = headers['x-amz-target']?.split('.').at(-1);
    const request = { method, url, body, operation, input: operation && JSON.parse(body) };
    await hooks.beforeCall?.(request);
    // The proxy has already answered this header.
    const { expect: _, ...forwarded } = headers;
    const reply = await exchange(upstreamOf(service), { method, path, headers: forwarded }, body);
    calls.push({ caller, service, operation, status: reply.status, ...DESCRIBERS[service](request, reply) });
    return reply;
  });
  return { ...server, calls, hooks };
}
