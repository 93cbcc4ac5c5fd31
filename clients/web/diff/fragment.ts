export type Target = { kind: 'file' | 'issue'; id: string };

export function fragmentOf({ kind, id }: Target): string {
  // encodeURIComponent throws on half a surrogate pair.
  return `#${kind}=${encodeURIComponent(id.toWellFormed()).replaceAll('%2F', '/')}`;
}

export function parseFragment(hash: string): Target | null {
  const [, kind, id] = /^#(file|issue)=(.+)$/.exec(hash) ?? [];
  if (!id) return null;
  try {
    return { kind: kind === 'file' ? 'file' : 'issue', id: decodeURIComponent(id) };
  } catch {
    return null;
  }
}
