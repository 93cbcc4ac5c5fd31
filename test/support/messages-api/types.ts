export type Fault =
  | 'rate_limit'
  | 'overloaded'
  | 'server_error'
  | 'gateway_timeout'
  | 'spend_limit'
  | 'too_large'
  | 'mid_stream_overload'
  | 'drop'
  | 'hang'
  | 'garbage';

export type Reply = ({ json: unknown } | { text: string } | { toolCalls: { name: string; input: unknown }[] }) & {
  /** `max_tokens` cuts the answer off and bills the whole allowance. */
  stopReason?: string;
  /** Time between the start of the response and its end. */
  delayMs?: number;
  noUsage?: boolean;
};

/** `hang` starts its response and never ends it; for one that never starts, return a promise that never settles. */
export type Answer = Reply | { fault: Fault; retryAfter?: number };

export interface Usage {
  input: number;
  cacheWrite: number;
  cacheRead: number;
  output: number;
}

export interface Call {
  /** From 1, in order of arrival. */
  number: number;
  // biome-ignore lint/suspicious/noExplicitAny: tests look anywhere in the raw request
  body: any;
  system: string;
  /** The text of the first user turn. */
  prompt: string;
  /** The text of the last user turn. */
  lastText: string;
  /** All system, user and tool-result text. */
  text: string;
  /** Those of the last user turn. */
  toolResults: { text: string; isError: boolean }[];
  /** The number of user turns. */
  turn: number;
  /** The top-level properties of the answer's schema, be it enforced or asked for in the system prompt. */
  schemaKeys: string[];
  hasTools: boolean;
  /** As billed so far: all zeros after a fault that is free. */
  usage: Usage;
}

export type Script = (call: Call) => Answer | Promise<Answer>;

export interface MessagesApiOptions {
  answer: Script;
  /** Default `test-key`. */
  apiKey?: string;
  /** Bills all of `max_tokens` for every call. */
  billAllOutput?: boolean;
  /** Time before each response starts. */
  latencyMs?: number;
  /** Default 3.5. */
  bytesPerToken?: number;
  /** False rejects `output_config`, as some providers do. */
  structuredOutput?: boolean;
  /** Rejects nothing, so that a client written for an older API can be measured too. */
  lenient?: boolean;
}
