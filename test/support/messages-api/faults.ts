import type { ServerResponse } from 'node:http';
import { Rejection } from './rejection.ts';
import type { Call, Fault } from './types.ts';
import { sendEvent, sendRejection, startMessage, startThinking } from './wire.ts';

export const RATE_LIMITED = new Rejection(429, 'This request would exceed your rate limit');

const REJECTIONS: Partial<Record<Fault, Rejection>> = {
  rate_limit: RATE_LIMITED,
  spend_limit: new Rejection(429, 'You have reached your spend limit', 'enforced_spend_limit_reached'),
  too_large: new Rejection(413, 'Request exceeds the maximum size'),
  overloaded: new Rejection(529, 'Overloaded'),
  server_error: new Rejection(500, 'Internal server error'),
  unavailable: new Rejection(503, 'Service unavailable'),
  gateway_timeout: new Rejection(504, 'Request timed out'),
};

const FREE: Fault[] = ['rate_limit', 'spend_limit', 'too_large', 'overloaded', 'unavailable', 'mid_stream_overload'];

/** Any other fault may come after the model has done all its work, so it is billed in full. */
export const isFree = (fault: Fault) => FREE.includes(fault);

export function sendFault(response: ServerResponse, call: Call, fault: Fault, retryAfter?: number) {
  const rejection = REJECTIONS[fault];
  if (rejection) return sendRejection(response, rejection, retryAfter);
  switch (fault) {
    case 'garbage':
      return response.writeHead(200, { 'content-type': 'text/html' }).end('<html>Sign in to this network</html>');
    case 'hang':
      return startMessage(response, call);
    case 'drop':
      startMessage(response, call);
      return response.write('\n', () => response.destroy());
    case 'mid_stream_overload':
    case 'overload_after_output':
      startMessage(response, call);
      if (fault === 'overload_after_output') startThinking(response);
      sendEvent(response, new Rejection(529, 'Overloaded').body);
      return response.end();
    default:
      throw new Error(`There is no fault named ${fault}`);
  }
}
