type Query = Record<string, string | number | null | undefined>;

export function reviewPath(id: string, suffix = '', query: Query = {}): string {
  return withQuery(`/v1/reviews/${encodeURIComponent(id)}${suffix}`, query);
}

export function diffPath(id: string, suffix = '', query: Query = {}): string {
  return withQuery(`/v1/diffs/${encodeURIComponent(id)}${suffix}`, query);
}

export function memoryPath(repo: string, ...segments: string[]): string {
  return withQuery(['/v1/memory', ...segments.map(encodeURIComponent)].join('/'), { repo });
}

export function withQuery(path: string, query: Query): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value != null) search.set(name, String(value));
  }
  return search.size > 0 ? `${path}?${search}` : path;
}
