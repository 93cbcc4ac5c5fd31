import { Refusal } from '../host-model/serve.ts';

export const graphqlRefusal = (type, message) => new Refusal(200, { data: null, errors: [{ type, message }] });

/** Knows Winnow's operations by the field that they ask for. It does not parse GraphQL. */
export function routeGraphql(model, views, { query, variables = {} }) {
  const found = (node) => {
    if (!node) throw graphqlRefusal('NOT_FOUND', 'Could not resolve to a node.');
    return node;
  };
  const thread = () => found(model.pulls.flatMap((pull) => pull.threads).find(({ id }) => id === variables.id));
  const page = (field, items, view, after) => {
    const size = Number(new RegExp(`${field}\\(first: (\\d+)`).exec(query)[1]);
    if (size > 100) throw graphqlRefusal('EXCESSIVE_PAGINATION', 'The limit is 100 records.');
    const end = Number(after ?? 0) + size;
    return {
      pageInfo: { hasNextPage: end < items.length, endCursor: String(end) },
      nodes: items.slice(end - size, end).map(view),
    };
  };
  const commentNode = ({ id, body, author, createdAt }) => {
    const account = views.accounts[author];
    const login = account.login.replace('[bot]', '');
    return {
      fullDatabaseId: String(id),
      body,
      createdAt,
      author: { __typename: account.type, login, databaseId: account.id },
    };
  };
  const threadNode = ({ id, isResolved, comments }) => ({
    id,
    isResolved,
    comments: page('comments', comments, commentNode),
  });
  const resolve = (isResolved) => () => ({ thread: { id: Object.assign(thread(), { isResolved }).id } });
  const fields = {
    viewer: () => ({ login: views.accounts.bot.login }),
    repository() {
      found(`${variables.owner}/${variables.repo}` === views.repository().full_name);
      const { threads } = found(model.pulls[variables.number - 1]);
      return { pullRequest: { reviewThreads: page('reviewThreads', threads, threadNode, variables.after) } };
    },
    node: () => ({ comments: page('comments', thread().comments, commentNode, variables.after) }),
    resolveReviewThread: resolve(true),
    unresolveReviewThread: resolve(false),
  };
  const field = /\{\s*(\w+)/.exec(query)[1];
  return {
    write: query.startsWith('mutation') ? 'resolve' : undefined,
    run: () => ({ body: { data: { [field]: fields[field]() } } }),
  };
}
