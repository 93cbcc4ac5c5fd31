const OBJECT_CALLS = {
  GET: ['GetObject', 's3:GetObject'],
  HEAD: ['HeadObject', 's3:GetObject'],
  PUT: ['PutObject', 's3:PutObject'],
  DELETE: ['DeleteObject', 's3:DeleteObject'],
};

export function describeS3Call({ method, url, body }, reply) {
  const [, name, ...segments] = decodeURIComponent(url.pathname).split('/');
  const bucket = `arn:aws:s3:::${name}`;
  const key = segments.join('/');
  const query = url.searchParams;

  if (key && OBJECT_CALLS[method] && !query.has('uploadId')) {
    const [operation, action] = OBJECT_CALLS[method];
    // Without s3:ListBucket, S3 answers 403 for a missing key. Such a request has no s3:prefix to match a condition.
    const toLearnOfAbsence = reply.status === 404 ? [{ action: 's3:ListBucket', resource: bucket }] : [];
    const needs = [{ action, resource: `${bucket}/${key}` }, ...toLearnOfAbsence];
    return { operation, needs, storedBytes: method === 'PUT' ? body.length : 0 };
  }
  if (method === 'GET' && query.has('list-type')) {
    const context = { 's3:prefix': [query.get('prefix') ?? ''] };
    return { operation: 'ListObjectsV2', needs: [{ action: 's3:ListBucket', resource: bucket, context }] };
  }
  if (method === 'POST' && query.has('delete')) {
    const keys = [...body.toString().matchAll(/<Key>(.*?)<\/Key>/g)].map((match) => match[1]);
    const needs = keys.map((deleted) => ({ action: 's3:DeleteObject', resource: `${bucket}/${deleted}` }));
    return { operation: 'DeleteObjects', needs };
  }
  throw new Error(`The rig does not know the S3 request ${method} ${url.pathname}${url.search}.`);
}
