import type { ScreenOptions } from '../../../shared/service/report/text/screen.ts';

/** Longer lines of prose are hard to read, however wide the window. */
const WIDEST = 120;

type Stream = Partial<Pick<NodeJS.WriteStream, 'isTTY' | 'columns'>>;

export function canRedraw(stream: Stream, env: NodeJS.ProcessEnv = process.env): boolean {
  return stream.isTTY === true && env.TERM !== 'dumb';
}

export function screenOptions(stream: Stream, env: NodeJS.ProcessEnv = process.env): ScreenOptions {
  const forced = env.FORCE_COLOR ? !['0', 'false'].includes(env.FORCE_COLOR) : undefined;
  const columns = Number(env.COLUMNS) > 0 ? Number(env.COLUMNS) : undefined;
  return {
    color: !env.NO_COLOR && (forced ?? canRedraw(stream, env)),
    width: stream.isTTY ? Math.min(stream.columns || columns || 80, WIDEST) : (columns ?? Number.POSITIVE_INFINITY),
  };
}
