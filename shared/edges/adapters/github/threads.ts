import * as z from 'zod';
import type { Comment, HostUser, Thread } from '../../../contracts/ports/host.ts';
import type { Client, Connection } from './connection.ts';

/** Stands for a deleted account. */
export const GHOST: HostUser = { id: '', login: 'ghost' };

const COMMENT_PAGE = `
  pageInfo { hasNextPage endCursor }
  nodes {
    fullDatabaseId body createdAt
    author { __typename login ... on User { databaseId } ... on Bot { databaseId } }
  }`;
const THREADS = `query Threads($owner: String!, $repo: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $repo) { pullRequest(number: $number) {
    reviewThreads(first: 100, after: $after) {
      pageInfo { hasNextPage endCursor }
      nodes { id isResolved comments(first: 50) { ${COMMENT_PAGE} } }
    }
  } }
}`;
const REPLIES = `query Replies($id: ID!, $after: String) {
  node(id: $id) { ... on PullRequestReviewThread { comments(first: 100, after: $after) { ${COMMENT_PAGE} } } }
}`;
const RESOLVE = 'mutation Resolve($id: ID!) { resolveReviewThread(input: { threadId: $id }) { thread { id } } }';
const REOPEN = 'mutation Reopen($id: ID!) { unresolveReviewThread(input: { threadId: $id }) { thread { id } } }';

const PageInfo = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });
type Page<T> = { pageInfo: z.infer<typeof PageInfo>; nodes: T[] };
const pageOf = <T>(node: z.ZodType<T>) => z.object({ pageInfo: PageInfo, nodes: z.array(node) });

const CommentNode = z.object({
  // The id that REST and webhooks use. `databaseId` cannot hold today's.
  fullDatabaseId: z.string(),
  body: z.string(),
  createdAt: z.string(),
  author: z.object({ __typename: z.string(), login: z.string(), databaseId: z.int().nullish() }).nullable(),
});
type CommentNode = z.infer<typeof CommentNode>;
const ThreadNode = z.object({ id: z.string(), isResolved: z.boolean(), comments: pageOf(CommentNode) });
const Threads = z.object({ repository: z.object({ pullRequest: z.object({ reviewThreads: pageOf(ThreadNode) }) }) });
const Replies = z.object({ node: z.object({ comments: pageOf(CommentNode) }) });

export function listThreads({ call, repo, ownLogin }: Connection, number: number): Promise<Thread[]> {
  const purpose = { action: `read the threads of #${number}`, permission: 'the permission "Pull requests: read"' };
  return call(purpose, async (client) => {
    const page = async (after: string | null) =>
      Threads.parse(await client.graphql(THREADS, { ...repo, number, after })).repository.pullRequest.reviewThreads;
    const own = await ownLogin();
    const threads: Thread[] = [];
    for (const { id, isResolved, comments } of await allNodes(await page(null), page)) {
      const nodes = await allNodes(comments, (after) => replies(client, id, after));
      threads.push({ id, isResolved, comments: nodes.map((node) => toComment(node, own)) });
    }
    return threads;
  });
}

export async function setResolved({ call }: Connection, id: string, isResolved: boolean): Promise<void> {
  const purpose = {
    action: `${isResolved ? 'resolve' : 'reopen'} a thread`,
    permission: 'the permissions "Pull requests: write" and "Contents: write"',
    mayBeDeleted: true,
  };
  await call(purpose, (client) => client.graphql(isResolved ? RESOLVE : REOPEN, { id }));
}

async function replies(client: Client, id: string, after: string | null): Promise<Page<CommentNode>> {
  return Replies.parse(await client.graphql(REPLIES, { id, after })).node.comments;
}

async function allNodes<T>(first: Page<T>, next: (after: string | null) => Promise<Page<T>>): Promise<T[]> {
  const nodes = [...first.nodes];
  for (let page = first; page.pageInfo.hasNextPage; ) {
    page = await next(page.pageInfo.endCursor);
    nodes.push(...page.nodes);
  }
  return nodes;
}

function toComment({ fullDatabaseId, body, createdAt, author }: CommentNode, ownLogin: string): Comment {
  // GraphQL drops a bot's suffix, without which a person could hold the same name.
  const suffix = author?.__typename === 'Bot' && !author.login.endsWith('[bot]') ? '[bot]' : '';
  const user = author ? { id: String(author.databaseId ?? ''), login: author.login + suffix } : GHOST;
  return { id: fullDatabaseId, body, createdAt, author: user, isOwn: user.login === ownLogin };
}
