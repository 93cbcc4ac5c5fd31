export type ReviewTab = 'files' | 'coverage';

export function reviewHref(id: string, tab?: ReviewTab): string {
  return `/reviews/${encodeURIComponent(id)}${tab ? `/${tab}` : ''}`;
}

export function fileHref(reviewId: string, path: string): string {
  return `${reviewHref(reviewId, 'files')}#file=${encodeURIComponent(path)}`;
}

export function issueHref(reviewId: string, issueId: string): string {
  return `${reviewHref(reviewId, 'files')}#issue=${encodeURIComponent(issueId)}`;
}

export function withSearch(path: string, query: Record<string, string | null | undefined>): string {
  const search = new URLSearchParams(Object.entries(query).flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return search.size > 0 ? `${path}?${search}` : path;
}
