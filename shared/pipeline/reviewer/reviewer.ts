import type { Recall } from '../memory/recall/recall.ts';
import type { Brief } from './brief.ts';
import type { Caller } from './caller.ts';
import type { ToolSources } from './tools.ts';

export interface Reviewer {
  brief: Brief;
  caller: Caller;
  sources: ToolSources;
  recall: Recall;
}
