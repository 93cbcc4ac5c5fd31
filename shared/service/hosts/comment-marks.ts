// Tells what was written after a moment, by the host's own clock.
import * as z from 'zod';
import type { Comment } from '../../contracts/ports/host.ts';

/** The newest comments at some moment. Hosts tell the time only to the second, so it names them. */
export const Mark = z.object({ at: z.string(), ids: z.array(z.string()) });
export type Mark = z.infer<typeof Mark>;

export function newestOf(comments: Comment[]): Mark {
  const time = comments.reduce((latest, { createdAt }) => Math.max(latest, Date.parse(createdAt) || 0), 0);
  const ids = comments.filter(({ createdAt }) => Date.parse(createdAt) === time).map(({ id }) => id);
  return { at: new Date(time).toISOString(), ids };
}

export function follows({ id, createdAt }: Comment, mark: Mark): boolean {
  const later = Date.parse(createdAt) - Date.parse(mark.at);
  return later > 0 || (later === 0 && !mark.ids.includes(id));
}
