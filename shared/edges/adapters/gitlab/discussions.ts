import * as z from 'zod';
import {
  type Comment,
  HostError,
  type HostUser,
  type InlineComment,
  type Thread,
} from '../../../contracts/ports/host.ts';
import { type Connection, call, READ, WRITE } from './connection.ts';
import { disarmQuickActions } from './quick-actions.ts';

export const User = z
  .object({ id: z.int(), username: z.string() })
  .transform(({ id, username }): HostUser => ({ id: String(id), login: username }));

const Note = z.object({
  id: z.int(),
  type: z.string().nullish(),
  body: z.string(),
  author: User,
  created_at: z.string(),
  system: z.boolean(),
  resolved: z.boolean().nullish(),
});
const Discussions = z.array(z.object({ id: z.string(), notes: z.array(Note) }));
const Version = z.object({ head_commit_sha: z.string(), base_commit_sha: z.string(), start_commit_sha: z.string() });
type Version = z.infer<typeof Version>;
// The version of an empty merge request has no commits.
const Versions = z.array(Version.nullable().catch(null));

/** Every discussion, without GitLab's own notes such as "changed this line in version 2". */
export function listDiscussions(
  { discussions, project }: Connection,
  number: number,
  ownId: string,
): Promise<{ onDiff: Thread[]; others: Comment[] }> {
  return call({ action: `read the comments on !${number}`, permission: READ }, async () => {
    const onDiff: Thread[] = [];
    const others: Comment[] = [];
    for (const discussion of Discussions.parse(await discussions.all(project, number, { perPage: 100 }))) {
      const notes = discussion.notes.filter((note) => !note.system);
      const comments = notes.map(({ id, body, author, created_at }) => ({
        id: String(id),
        body,
        author,
        isOwn: author.id === ownId,
        createdAt: created_at,
      }));
      if (notes[0]?.type !== 'DiffNote') others.push(...comments);
      else onDiff.push({ id: discussion.id, isResolved: notes.every((note) => note.resolved), comments });
    }
    return { onDiff, others: others.sort((a, b) => Number(a.id) - Number(b.id)) };
  });
}

export async function startDiscussions(
  { discussions, mergeRequests, project }: Connection,
  number: number,
  commit: string,
  comments: InlineComment[],
): Promise<void> {
  if (comments.length === 0) return;
  await call({ action: `comment on the diff of !${number}`, permission: WRITE }, async () => {
    // Newest first. The line numbers are those of `commit`, which may no longer be the head.
    const versions = Versions.parse(await mergeRequests.allDiffVersions(project, number));
    const version = versions.find((candidate) => candidate?.head_commit_sha === commit);
    if (!version) throw new HostError(`GitLab has no diff of !${number} at ${commit} yet.`, 'transient');
    const endpoint = `${encodeURIComponent(project)}/merge_requests/${number}/discussions`;
    for (const comment of comments) {
      // The library's `create` sends a form, which cuts a path at `&` and turns the body's line ends into CRLF.
      const body = { body: disarmQuickActions(comment.body), position: positionOf(comment, version) };
      await discussions.requester.post(endpoint, { body });
    }
  });
}

function positionOf({ path, oldPath, side, endLine, otherLine }: InlineComment, version: Version) {
  return {
    position_type: 'text',
    base_sha: version.base_commit_sha,
    start_sha: version.start_commit_sha,
    head_sha: version.head_commit_sha,
    old_path: oldPath,
    new_path: path,
    old_line: (side === 'old' ? endLine : otherLine) ?? undefined,
    new_line: (side === 'new' ? endLine : otherLine) ?? undefined,
  };
}
