// Keeps a burst of submissions from taking all of the server's memory.

/** Runs work once its bytes fit beside those of other work. Small work may pass large, which may be on a slow line. */
export function withinBytes(limit: number): <T>(bytes: number, work: () => Promise<T>) => Promise<T> {
  const waiting = new Set<{ bytes: number; begin(): void }>();
  let used = 0;

  function beginThoseThatFit(): void {
    for (const entry of waiting) {
      if (used > 0 && used + entry.bytes > limit) continue;
      used += entry.bytes;
      waiting.delete(entry);
      entry.begin();
    }
  }

  return async (bytes, work) => {
    await new Promise<void>((begin) => {
      waiting.add({ bytes, begin });
      beginThoseThatFit();
    });
    try {
      return await work();
    } finally {
      used -= bytes;
      beginThoseThatFit();
    }
  };
}
