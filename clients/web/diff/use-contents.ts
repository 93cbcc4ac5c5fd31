import { useCallback, useRef, useState } from 'react';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import type { Content, LoadFile } from './types.ts';

const AT_ONCE = 6;

export interface Contents {
  contents: ReadonlyMap<string, Content>;
  /** Starts as many as there is room for. Nothing queues, so files that were scrolled past are never fetched. */
  request: (paths: string[]) => void;
  retry: (path: string) => void;
}

export async function contentOf(loadFile: LoadFile, path: string): Promise<Content> {
  try {
    const diff = await loadFile(path);
    return diff ? { state: 'loaded', diff } : { state: 'expired' };
  } catch (error) {
    if (error instanceof WinnowError && error.code === 'not_found') return { state: 'expired' };
    return { state: 'failed', message: error instanceof Error ? error.message : '' };
  }
}

export function useContents(loadFile: LoadFile): Contents {
  const [contents, setContents] = useState<ReadonlyMap<string, Content>>(new Map());
  const asked = useRef(new Set<string>());
  const running = useRef(0);
  const request = (paths: string[]): void => {
    for (const path of paths) {
      if (asked.current.has(path) || running.current >= AT_ONCE) continue;
      asked.current.add(path);
      running.current++;
      void contentOf(loadFile, path).then((content) => {
        running.current--;
        setContents((known) => new Map(known).set(path, content));
      });
    }
  };
  const retry = useCallback((path: string): void => {
    asked.current.delete(path);
    setContents((known) => new Map([...known].filter(([other]) => other !== path)));
  }, []);
  return { contents, request, retry };
}
