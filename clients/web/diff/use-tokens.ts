import { useCallback, useSyncExternalStore } from 'react';
import { languageOf } from './languages.ts';
import type { Block, Line } from './lines.ts';
import type { Token } from './types.ts';

const finished = new WeakMap<Block, Map<Line, Token[]>>();
/** Blocks on screen that have no colours yet. One that scrolls away before its turn is dropped. */
const waiting = new Map<Block, Set<() => void>>();
let working = false;

async function tokensOf(block: Block): Promise<Map<Line, Token[]>> {
  const language = languageOf(block.path);
  try {
    return language ? await (await import('./tokenize.ts')).tokenize(block, language) : new Map();
  } catch {
    // Without its grammar the code is still readable.
    return new Map();
  }
}

async function work(): Promise<void> {
  working = true;
  while (waiting.size > 0) {
    // One block a task, so that scrolling and painting come first.
    await new Promise((resolve) => setTimeout(resolve));
    const [block] = waiting.keys();
    if (!block) break;
    finished.set(block, await tokensOf(block));
    const listeners = waiting.get(block) ?? [];
    waiting.delete(block);
    for (const listener of listeners) listener();
  }
  working = false;
}

function watch(block: Block, listener: () => void): () => void {
  if (!finished.has(block)) {
    waiting.set(block, (waiting.get(block) ?? new Set<() => void>()).add(listener));
    if (!working) void work();
  }
  return () => {
    const listeners = waiting.get(block);
    listeners?.delete(listener);
    if (listeners?.size === 0) waiting.delete(block);
  };
}

/** Undefined until the line is highlighted, which it may never be. */
export function useTokens(line: Line): Token[] | undefined {
  const subscribe = useCallback((listener: () => void) => watch(line.block, listener), [line.block]);
  return useSyncExternalStore(subscribe, () => finished.get(line.block)?.get(line));
}
