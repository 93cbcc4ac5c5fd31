import type { OpenAPIHono } from '@hono/zod-openapi';
import type { MiddlewareHandler } from 'hono';
import type { Storage } from '../../shared/contracts/ports/ports.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';
import { isSameSecret } from '../../shared/core/base/hash.ts';
import type { ApiKey, Role } from '../../shared/core/review/api-key.ts';
import type { ReviewRecord } from '../../shared/core/review/record.ts';
import { covers, EVERY_REPOSITORY, hasRole } from '../../shared/service/deployment/scope.ts';
import { KeyStore } from '../../shared/service/store/key-store.ts';
import { ReviewStore, reviewNotFound } from '../../shared/service/store/review-store.ts';
import type { ApiServices } from '../service/services.ts';

interface Authenticated {
  Variables: { key: ApiKey };
}
export type App = OpenAPIHono<Authenticated>;

const ADMIN: ApiKey = {
  id: 'admin',
  name: 'admin',
  role: 'admin',
  repos: EVERY_REPOSITORY,
  createdAt: null,
  revokedAt: null,
};

export function authenticate(services: ApiServices): MiddlewareHandler<Authenticated> {
  const keys = new KeyStore(services.table);
  return async (c, next) => {
    const token = /^Bearer +(\S+)$/i.exec(c.req.header('authorization') ?? '')?.[1];
    if (!token) throw new WinnowError('unauthorized', 'This needs a key. Send it as "Authorization: Bearer KEY".');
    const key =
      (await keys.authenticate(token)) ?? (isSameSecret(token, await services.adminKey()) ? ADMIN : undefined);
    if (!key) throw new WinnowError('unauthorized', 'The key is unknown, or has been revoked.');
    c.set('key', key);
    await next();
  };
}

export function needs(role: Role): MiddlewareHandler<Authenticated> {
  return async (c, next) => {
    requireRole(c.var.key, role);
    await next();
  };
}

export function requireRole(key: ApiKey, role: Role, what = 'This'): void {
  if (!hasRole(key, role))
    throw new WinnowError('forbidden', `${what} needs a key with the role ${role}, and this key's is ${key.role}.`);
}

export function requireRepo(key: ApiKey, repo: string): void {
  if (!covers(key, repo))
    throw new WinnowError('forbidden', `This key is for ${key.repos}, which does not include ${repo}.`);
}

/** Another repository's review looks the same as none. */
export async function visibleReview(storage: Storage, key: ApiKey, id: string): Promise<ReviewRecord> {
  const review = await new ReviewStore(storage).get(id);
  if (review && covers(key, review.repo)) return review;
  throw reviewNotFound(id);
}
