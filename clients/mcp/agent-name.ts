import { CLIENT_INFO_META_KEY, type McpServer, type ServerContext } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { clip } from '../../shared/core/base/text.ts';
import { printableLine } from '../../shared/service/report/printable.ts';

const Envelope = z.object({ [CLIENT_INFO_META_KEY]: z.object({ name: z.string() }) });

/** What the client calls itself: in each request or, before the 2026 protocol, once at the start. */
export function agentName({ server }: McpServer, { mcpReq }: ServerContext): string {
  const client = Envelope.safeParse(mcpReq.envelope).data?.[CLIENT_INFO_META_KEY] ?? server.getClientVersion();
  return clip(printableLine(client?.name.trim() || 'agent'), 100);
}
