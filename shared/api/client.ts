import type * as z from 'zod';
import { describeInvalid, messageOf, WinnowError } from '../errors.ts';
import type { Issue } from '../review/issue.ts';
import type { CancelRequest, DecisionRequest, ListQuery, ResubmitRequest, SubmitRequest } from './requests.ts';
import {
  FilePage,
  IssueList,
  type Iteration,
  IterationList,
  Problem,
  Quote,
  Review,
  ReviewPage,
  Upload,
} from './responses.ts';

export type Fetch = (request: Request) => Response | Promise<Response>;

export interface ClientOptions {
  baseUrl: string;
  token?: string | undefined;
  /** The embedded runtime passes the API app's own, so that no socket is needed. */
  fetch?: Fetch;
}

type Query = Record<string, string | number | null | undefined>;

/** The one client of the HTTP API. Every failure is a WinnowError. */
export class WinnowClient {
  constructor(private readonly options: ClientOptions) {}

  /** Stores a patch or a snapshot, and returns the id to name in a source. */
  async upload(repo: string, bytes: Uint8Array): Promise<string> {
    const { id, url } = await this.call(Upload, 'POST', '/v1/uploads', { repo, bytes: bytes.byteLength });
    // The address carries its own signature and may be another host's, so the key is not sent.
    await this.send(new Request(new URL(url, this.options.baseUrl), { method: 'PUT', body: bytes }));
    return id;
  }

  submit(request: SubmitRequest): Promise<Review> {
    return this.call(Review, 'POST', '/v1/reviews', request);
  }

  quote(request: SubmitRequest): Promise<Quote> {
    return this.call(Quote, 'POST', '/v1/quotes', request);
  }

  /** The review with its whole file list. With `wait`, answers once the iteration ends or that many seconds pass. */
  async get(id: string, query: { wait?: number } = {}): Promise<Review> {
    return this.withAllFiles(await this.call(Review, 'GET', reviewPath(id, '', query)));
  }

  list(query: Partial<ListQuery> = {}): Promise<ReviewPage> {
    return this.call(ReviewPage, 'GET', withQuery('/v1/reviews', query));
  }

  async iterations(id: string): Promise<Iteration[]> {
    return (await this.call(IterationList, 'GET', reviewPath(id, '/iterations'))).iterations;
  }

  /** The issues of the given iteration, or of the latest one that has a result. */
  async issues(id: string, query: { iteration?: number } = {}): Promise<Issue[]> {
    return (await this.call(IssueList, 'GET', reviewPath(id, '/issues', query))).issues;
  }

  resubmit(id: string, request: ResubmitRequest = {}): Promise<Review> {
    return this.act(id, 'resubmit', request);
  }

  cancel(id: string, request: CancelRequest = {}): Promise<Review> {
    return this.act(id, 'cancel', request);
  }

  approve(id: string, request: DecisionRequest): Promise<Review> {
    return this.act(id, 'approve', request);
  }

  reject(id: string, request: DecisionRequest): Promise<Review> {
    return this.act(id, 'reject', request);
  }

  async delete(id: string): Promise<void> {
    await this.send(this.request('DELETE', reviewPath(id)));
  }

  private async act(id: string, action: string, body: unknown): Promise<Review> {
    return this.withAllFiles(await this.call(Review, 'POST', reviewPath(id, `/${action}`), body));
  }

  private async withAllFiles(review: Review): Promise<Review> {
    const { id, iteration, result } = review;
    while (result?.filesCursor) {
      const page = await this.call(
        FilePage,
        'GET',
        reviewPath(id, '/files', { iteration, cursor: result.filesCursor }),
      );
      result.files.push(...page.files);
      result.filesCursor = page.cursor;
    }
    return review;
  }

  private async call<T>(schema: z.ZodType<T>, method: string, path: string, body?: unknown): Promise<T> {
    const response = await this.send(this.request(method, path, body));
    const parsed = schema.safeParse(await response.json().catch(() => undefined));
    if (parsed.success) return parsed.data;
    throw new WinnowError(
      'bad_response',
      `${this.options.baseUrl} did not answer as a Winnow server (${describeInvalid(parsed.error)}). Check the address.`,
    );
  }

  private request(method: string, path: string, body?: unknown): Request {
    const { baseUrl, token } = this.options;
    const headers = new Headers(token ? { authorization: `Bearer ${token}` } : {});
    if (body !== undefined) headers.set('content-type', 'application/json');
    return new Request(baseUrl.replace(/\/+$/, '') + path, { method, headers, body: JSON.stringify(body) });
  }

  private async send(request: Request): Promise<Response> {
    const { origin } = new URL(request.url);
    let response: Response;
    try {
      response = await (this.options.fetch ?? fetch)(request);
    } catch (error) {
      const cause = messageOf((error as Error).cause ?? error);
      throw new WinnowError('unreachable', `Could not reach ${origin}: ${cause}.`, { cause: error });
    }
    if (response.ok) return response;
    const problem = Problem.safeParse(await response.json().catch(() => undefined));
    throw problem.success
      ? new WinnowError(problem.data.code, problem.data.detail)
      : new WinnowError('bad_response', `${origin} answered with HTTP ${response.status}.`);
  }
}

function reviewPath(id: string, suffix = '', query: Query = {}): string {
  return withQuery(`/v1/reviews/${encodeURIComponent(id)}${suffix}`, query);
}

function withQuery(path: string, query: Query): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value != null) search.set(name, String(value));
  }
  return search.size > 0 ? `${path}?${search}` : path;
}
