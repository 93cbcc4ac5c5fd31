import { resolve } from 'node:path';
import type { CallToolResult } from '@modelcontextprotocol/server';
import { messageOf, WinnowError } from '../../shared/core/base/errors.ts';
import { printable } from '../../shared/service/report/printable.ts';
import { describeFailure } from './tool-terms.ts';

export interface McpSettings {
  /** The repository, unless a call names another. */
  dir: string;
  /** In dollars. Both the default cap and the highest that an agent may ask for. */
  maxCost: number | undefined;
  waitMs: number;
}

/** Some clients show a model only the text, and others only the structure, so each must stand alone. */
export interface Answer<T> {
  text: string;
  structure: T;
}

/** What the tools of one connection share. */
export class Session {
  /** The iteration that this agent began, by review. It may cancel no other. */
  readonly begun = new Map<string, number>();
  private readonly calls = new Set<Promise<unknown>>();

  constructor(
    readonly settings: McpSettings,
    private readonly log: (fault: string) => void,
  ) {}

  dirOf(repo: string | undefined): string {
    return resolve(this.settings.dir, repo ?? '.');
  }

  /** Runs a tool. Any failure becomes a tool error, which the agent gets to read. */
  async answer<T extends object>(
    work: () => Promise<Answer<T>>,
  ): Promise<CallToolResult & ({ structuredContent: T } | { isError: true })> {
    const call = work();
    this.calls.add(call);
    try {
      const { text, structure } = await call;
      return { content: [{ type: 'text', text: printable(text) }], structuredContent: structure };
    } catch (error) {
      if (!(error instanceof WinnowError)) this.log(messageOf(error));
      return { content: [{ type: 'text', text: printable(describeFailure(error)) }], isError: true };
    } finally {
      this.calls.delete(call);
    }
  }

  async idle(): Promise<void> {
    await Promise.allSettled(this.calls);
  }
}
