// Serves what scripts/build-web.mjs wrote. None of it is secret, so it needs no key.
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { HonoRequest } from 'hono';

/** A build keeps the app beside the entry, and this code may be in a folder of chunks below that. */
const BUILT_FOLDERS = ['./web/', '../web/'];

const ASSET = /^\/assets\/\w[\w-]*(\.[\w-]+)+$/;
const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
};

function builtFolder(): URL | undefined {
  return BUILT_FOLDERS.map((folder) => new URL(folder, import.meta.url)).find(existsSync);
}

/** Undefined unless the request is for the web app. Every page has the same file, since the app does its own routing. */
export async function webFile(request: HonoRequest, folder = builtFolder()): Promise<Response | undefined> {
  const { method, path } = request;
  if (!folder || !['GET', 'HEAD'].includes(method) || /^\/v1(\/|$)/.test(path)) return undefined;
  const isAsset = path.startsWith('/assets/');
  const name = isAsset ? path.slice(1) : 'index.html';
  const type = CONTENT_TYPES[extname(name)];
  if (!type || (isAsset && !ASSET.test(path))) return undefined;

  const isCompressed = acceptsGzip(request.header('accept-encoding'));
  const bytes = await readFile(new URL(isCompressed ? `${name}.gz` : name, folder)).catch(unlessMissing);
  if (!bytes) return undefined;
  return new Response(bytes, {
    headers: {
      'content-type': type,
      'content-length': String(bytes.byteLength),
      // An asset's name holds a hash of its content.
      'cache-control': isAsset ? 'public, max-age=31536000, immutable' : 'no-cache',
      vary: 'accept-encoding',
      ...(isCompressed && { 'content-encoding': 'gzip' }),
    },
  });
}

function acceptsGzip(header = ''): boolean {
  return header.split(',').some((coding) => /^gzip\b(?!\s*;\s*q=0(\.0*)?$)/i.test(coding.trim()));
}

function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code === 'ENOENT' || error.code === 'ENAMETOOLONG') return undefined;
  throw error;
}
