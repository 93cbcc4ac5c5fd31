// Checks requests against GitHub's published OpenAPI description.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { Ajv } from 'ajv';

/** Where `npm run install:openapi` puts it. At 400 MB it is too large for everyone's `npm ci`. */
const PACKAGE = resolve('test/support/github/openapi/package.json');

let description;
const validators = new Map();
const options = { strict: false, validateFormats: false, validateSchema: false, meta: false };
const bodies = new Ajv(options);
const parameters = new Ajv({ ...options, coerceTypes: true });

/** @throws If the description has no such operation, or the request does not fit it. */
export function checkRequest(operation, params, body) {
  if (!validators.has(operation)) validators.set(operation, compile(operation));
  const { fitsParams, fitsBody } = validators.get(operation);
  const errors = [
    ...(fitsParams({ ...params }) ? [] : fitsParams.errors),
    ...(fitsBody(body ?? null) ? [] : fitsBody.errors),
  ];
  if (errors.length > 0) throw new Error(`${operation} breaks GitHub's description: ${JSON.stringify(errors)}`);
}

function readDescription() {
  try {
    const file = createRequire(PACKAGE).resolve('@octokit/openapi/generated/api.github.com.json');
    return JSON.parse(readFileSync(file, 'utf8'));
  } catch (cause) {
    throw new Error("GitHub's description could not be read. Run `npm run install:openapi`.", { cause });
  }
}

function compile(operation) {
  description ??= readDescription();
  const [method, path] = operation.split(' ');
  const described = description.paths[path]?.[method.toLowerCase()];
  if (!described) throw new Error(`GitHub's description has no ${operation}.`);
  const listed = strictCopy(described.parameters ?? []);
  return {
    fitsParams: parameters.compile({
      properties: Object.fromEntries(listed.map(({ name, schema }) => [name, schema])),
      required: listed.filter(({ required }) => required).map(({ name }) => name),
      additionalProperties: false,
    }),
    fitsBody: bodies.compile(strictCopy(described.requestBody?.content['application/json'].schema ?? { type: 'null' })),
  };
}

/** Follows references, and forbids unknown fields: GitHub would ignore a misspelt one in silence. */
function strictCopy(node) {
  if (Array.isArray(node)) return node.map(strictCopy);
  if (typeof node !== 'object' || node === null) return node;
  if (node.$ref)
    return strictCopy(
      node.$ref
        .split('/')
        .slice(1)
        .reduce((parent, name) => parent[name], description),
    );
  const copy = Object.fromEntries(Object.entries(node).map(([name, value]) => [name, strictCopy(value)]));
  return node.type === 'object' && node.properties ? { additionalProperties: false, ...copy } : copy;
}
