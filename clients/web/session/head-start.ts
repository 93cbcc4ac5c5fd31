// Asks for what the first page will need while the rest of the app is still loading. A wrong guess is never shown:
// the client gets an answer from here only when it makes the very same request, and checks it as it checks any other.
import { reviewPath } from '../../../shared/contracts/api/paths.ts';
import type { Review } from '../../../shared/contracts/api/responses.ts';

const REVIEW_PAGE = /^\/reviews\/([\w-]+)(\/files)?/;
/** Later than this, the page that wanted an answer has been left, and the answer may be out of date. */
const FRESH_MS = 5000;

const answers = new Map<string, Promise<Response | undefined>>();

function nameOf(url: string, authorization: string | null): string {
  return `${authorization} ${new URL(url, location.origin)}`;
}

export function getHeadStart(key: string): void {
  const authorization = `Bearer ${key}`;
  const ask = (path: string): Promise<Response | undefined> => {
    const name = nameOf(path, authorization);
    const options = { headers: { authorization }, redirect: 'manual', signal: AbortSignal.timeout(FRESH_MS) } as const;
    // After a failure the client asks again itself, and reports what happens then.
    const answer = fetch(path, options)
      .then(async (response) => (response.ok ? new Response(await response.text()) : undefined))
      .catch(() => undefined);
    answers.set(name, answer);
    setTimeout(() => answers.delete(name), FRESH_MS);
    return answer;
  };
  void ask('/v1/keys/current');
  const [, id, filesTab] = REVIEW_PAGE.exec(location.pathname) ?? [];
  if (!id) return;
  void ask(reviewPath(id))
    .then(async (response) => {
      if (!response) return;
      const { iteration, result }: Review = await response.clone().json();
      if (result?.filesCursor) void ask(reviewPath(id, '/files', { iteration, cursor: result.filesCursor }));
      if (filesTab && result?.files[0]) void ask(reviewPath(id, '/diff', { iteration, path: result.files[0].path }));
    })
    .catch(() => undefined);
}

/** Each answer is given once. */
export function takeHeadStart({ method, url, headers }: Request): Promise<Response | undefined> | undefined {
  if (method !== 'GET') return undefined;
  const name = nameOf(url, headers.get('authorization'));
  const answer = answers.get(name);
  answers.delete(name);
  return answer;
}
