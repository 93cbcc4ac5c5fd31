import type * as z from 'zod';
import type { ModelReply, ToolCall, ToolResult, Turn } from '../../contracts/model/model.ts';
import { unread } from '../../core/review/unread.ts';
import { promptTokens } from '../budget/prices.ts';
import {
  boundOf,
  byteSize,
  LEAST_OUTPUT_TOKENS,
  type Prompt,
  type PromptBound,
  SERVICE_TOKENS,
} from '../budget/worst-case.ts';
import { parseAnswer } from './parse-answer.ts';
import { type Caller, Unanswered } from './caller.ts';

export const OUTPUT_TOKENS = 4096;
const LONG_OUTPUT_TOKENS = 12_288;
const MAX_TOOL_ROUNDS = 6;
/** Refusals and invalid answers, together. */
const MAX_BAD_REPLIES = 3;

export interface ConversationOptions {
  maxTokens?: number;
  runTools?: (calls: ToolCall[]) => Promise<ToolResult[]>;
}

/** Carries a prompt through tool calls and retries to an answer that is valid, or throws Unanswered. */
export class Conversation {
  private bound: PromptBound;
  private toolRounds = 0;
  private last: { reply: ModelReply; maxTokens: number } | undefined;

  constructor(
    private readonly caller: Caller,
    private prompt: Prompt,
    private readonly options: ConversationOptions = {},
  ) {
    this.bound = boundOf(prompt);
  }

  async answer<T>(schema: z.ZodType<T>, isSound: (answer: T) => boolean = () => true): Promise<T> {
    const { runTools, maxTokens = OUTPUT_TOKENS } = this.options;
    let room = { maxTokens, leastTokens: LEAST_OUTPUT_TOKENS };
    for (let badReplies = 0; ; ) {
      const mustAnswer = this.toolRounds >= MAX_TOOL_ROUNDS;
      this.last = await this.caller.call({ prompt: { ...this.prompt, mustAnswer }, bound: this.bound, ...room });
      const { reply } = this.last;

      if (reply.stop === 'too_long') throw new Unanswered(unread('too_large_for_model'));
      if (reply.stop === 'cut_off') {
        if (room.maxTokens === LONG_OUTPUT_TOKENS) throw new Unanswered(unread('cut_off'));
        room = { maxTokens: LONG_OUTPUT_TOKENS, leastTokens: this.last.maxTokens + LEAST_OUTPUT_TOKENS };
        continue;
      }
      if (reply.stop === 'tool_use' && runTools && !mustAnswer && reply.toolCalls.length > 0) {
        const text = ++this.toolRounds === MAX_TOOL_ROUNDS ? 'No more tool calls are possible. Answer now.' : '';
        this.reply(text, await runTools(reply.toolCalls));
        continue;
      }
      const answer = reply.stop === 'answered' ? parseAnswer(schema, reply.text) : undefined;
      if (answer !== undefined && isSound(answer)) return answer;
      badReplies += reply.stop === 'refused' ? 2 : 1;
      if (badReplies >= MAX_BAD_REPLIES) {
        throw new Unanswered(unread(reply.stop === 'refused' ? 'refused' : 'invalid_answer'));
      }
    }
  }

  /** Continues from the model's last reply. */
  reply(text: string, toolResults?: ToolResult[]): void {
    if (!this.last) throw new Error('There is no reply to continue from.');
    const { content, usage } = this.last.reply;
    const added: Turn[] = [
      { role: 'assistant', content },
      { role: 'user', text, ...(toolResults && { toolResults }) },
    ];
    this.prompt = { ...this.prompt, turns: [...this.prompt.turns, ...added] };
    // What the service has counted is known exactly. Hidden thinking returns as input, so the output counts too.
    const counted = usage ? promptTokens(usage) + SERVICE_TOKENS : this.bound.input + this.bound.cacheWrite;
    this.bound = { input: 0, cacheWrite: counted + (usage?.output ?? this.last.maxTokens) + byteSize(added) };
  }
}
