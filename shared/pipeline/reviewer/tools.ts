// The read-only tools of the second pass. They see the snapshot and the change, and nothing else.

import * as z from 'zod';
import type { ToolDefinition } from '../../contracts/model/model.ts';
import { describeInvalid, WinnowError } from '../../core/base/errors.ts';
import { once } from '../../core/base/once.ts';
import type { Hunk } from '../../core/diff/file-diff.ts';
import { maskText } from '../../core/secrets/mask.ts';
import { matchFiles, type PathTest } from '../../core/settings/globs.ts';
import { hiddenFromModels } from '../../core/settings/path-kinds.ts';
import { hiding } from '../../core/snapshot/hiding.ts';
import { filesHolding, type MaskedTree, maskedLines, showLine } from '../../core/snapshot/masked-tree.ts';
import type { Snapshot, SnapshotSide } from '../../core/snapshot/snapshot.ts';
import { jsonSchemaOf } from './answers.ts';
import { quoted, renderHunks } from './render.ts';
import { Unsearched } from './unsearched.ts';

export interface ToolSources {
  snapshot(): Promise<Snapshot | undefined>;
  /** Already masked. */
  diffs(): Promise<ReadonlyMap<string, Hunk[]>>;
  /** Old paths by new path. A file that was renamed away from `.env` is still masked as one. */
  renames(): Promise<ReadonlyMap<string, string>>;
  /** The ids of the repository's dismissals. No tool shows them, but a cached result can rest on one. */
  dismissals(): Promise<ReadonlySet<string>>;
}

/** The sources without the files that the settings keep from every model. */
export function visibleTo({ ignore }: { ignore: string[] }, sources: ToolSources): ToolSources {
  if (ignore.length === 0) return sources;
  const isHidden = hiddenFromModels(ignore);
  return {
    ...sources,
    async snapshot() {
      const snapshot = await sources.snapshot();
      return snapshot && hiding(snapshot, isHidden);
    },
    diffs: once(async () => new Map([...(await sources.diffs())].filter(([path]) => !isHidden(path)))),
  };
}

export interface ToolOutput {
  text: string;
  isError: boolean;
  /** The files whose text it shows. */
  paths?: string[];
}

type Shown = string | Omit<ToolOutput, 'isError'>;

interface Tool {
  description: string;
  input: z.ZodType;
  needsSnapshot: boolean;
  run(input: unknown, sources: ToolSources): Promise<Shown>;
}

const MAX_OUTPUT_CHARS = 12_000;
const DEFAULT_LINES = 160;
const MAX_MATCHES = 50;

/** A mistake that the model can put right. */
class ToolError extends Error {}

function snapshotTool<T>(
  description: string,
  input: z.ZodType<T>,
  run: (input: T, tree: MaskedTree) => Promise<Shown>,
): Tool {
  return {
    description,
    input,
    needsSnapshot: true,
    async run(raw, sources) {
      const snapshot = await sources.snapshot();
      if (!snapshot) throw new ToolError('Only the diff is available in this review.');
      return run(parseInput(input, raw), { snapshot, renames: await sources.renames() });
    },
  };
}

function parseInput<T>(schema: z.ZodType<T>, raw: unknown): T {
  const parsed = schema.safeParse(raw);
  if (parsed.success) return parsed.data;
  throw new ToolError(`Invalid arguments. ${describeInvalid(parsed.error)}`);
}

function numbered(lines: string[], start: number, end: number): string[] {
  return lines.slice(start - 1, end).map((text, index) => `${start + index}|${showLine(text)}`);
}

function compileGlob(glob: string): PathTest {
  try {
    return matchFiles(glob);
  } catch (error) {
    throw error instanceof WinnowError ? new ToolError(error.message) : error;
  }
}

async function pathsMatching(snapshot: Snapshot, glob: string | undefined): Promise<string[]> {
  const paths = await snapshot.list();
  if (!glob) return paths;
  const matches = compileGlob(glob);
  return paths.filter((path) => matches(path) || path.startsWith(glob.endsWith('/') ? glob : `${glob}/`));
}

async function readLines(
  tree: MaskedTree,
  path: string,
  side: SnapshotSide,
  start: number,
  end: number,
): Promise<Shown> {
  const lines = await maskedLines(tree, path, (await tree.snapshot.read(side, [path])).get(path));
  if (!lines && (await tree.snapshot.list()).includes(path))
    throw new ToolError('That file exists, but its text is not available.');
  if (!lines)
    throw new ToolError(
      "There is no text file at that path, or the project's settings withhold it. Use glob to find it.",
    );
  if (start > lines.length) throw new ToolError(`The file has ${lines.length} lines.`);
  const ending = end < lines.length ? '[the file continues]' : '[end of file]';
  return { text: [...numbered(lines, start, end), ending].join('\n'), paths: [path] };
}

async function grep(tree: MaskedTree, text: string, glob: string | undefined, context = 0): Promise<Shown> {
  const paths = await pathsMatching(tree.snapshot, glob);
  if (paths.length === 0) throw new ToolError('No file matches that glob.');
  const matches: string[] = [];
  const holders: string[] = [];
  const unsearched = new Unsearched(text);
  for await (const { path, lines } of filesHolding(tree, paths, [text], (...file) => unsearched.check(...file))) {
    holders.push(path);
    for (const [index, line] of lines.entries()) {
      if (!line.includes(text)) continue;
      if (matches.length === MAX_MATCHES) return `${matches.join('\n')}\n[more matches: narrow the search]`;
      const around = numbered(lines, Math.max(1, index + 1 - context), index + 1 + context);
      matches.push(`${quoted(path)}:${context > 0 ? '\n' : ''}${around.join('\n')}`);
    }
  }
  const note = unsearched.note(paths.length);
  // The note comes first, where a long answer's cut cannot take it.
  return { text: [...(note ? [note] : []), ...matches].join('\n') || 'No matches.', paths: holders };
}

const Path = z.string().min(1).describe('From the root of the repository');
const Glob = z.string().min(1).max(200);
const LineNumber = z.int().min(1);
const DiffInput = z.object({ path: Path.optional() });

const TOOLS = new Map<string, Tool>([
  [
    'read',
    snapshotTool(
      'Read lines of a file as it is after the change or, with side "old", as a changed file was before it.',
      z.object({
        path: Path,
        startLine: LineNumber.optional(),
        endLine: LineNumber.optional(),
        side: z.enum(['new', 'old']).optional(),
      }),
      ({ path, side, startLine = 1, endLine = startLine + DEFAULT_LINES - 1 }, tree) =>
        readLines(tree, path, side === 'old' ? 'base' : 'head', startLine, endLine),
    ),
  ],
  [
    'grep',
    snapshotTool(
      'Find the lines that hold an exact, case-sensitive text (not a regular expression), after the change.',
      z.object({
        text: z.string().min(2),
        glob: Glob.optional(),
        context: z.int().min(0).max(100).optional().describe('Lines to show around each'),
      }),
      ({ text, glob, context }, tree) => grep(tree, text, glob, context),
    ),
  ],
  [
    'glob',
    snapshotTool(
      'List the files that match a pattern such as src/**/*.ts.',
      z.object({ pattern: Glob }),
      async ({ pattern }, { snapshot }) =>
        (await pathsMatching(snapshot, pattern)).map((path) => quoted(path)).join('\n') || 'No matches.',
    ),
  ],
  [
    'log',
    snapshotTool('List the most recent commits.', z.object({}), async (_, { snapshot }) => {
      const entries = (await snapshot.log()).map(({ date, subject }) => `${date.slice(0, 10)} ${quoted(subject)}`);
      return maskText('', entries.join('\n') || 'No commits.');
    }),
  ],
  [
    'read_diff',
    {
      description: "Read another changed file's diff or, with no path, list the changed files.",
      input: DiffInput,
      needsSnapshot: false,
      async run(raw, sources) {
        const { path } = parseInput(DiffInput, raw);
        const diffs = await sources.diffs();
        if (path === undefined) return [...diffs.keys()].map((changed) => quoted(changed)).join('\n');
        const hunks = diffs.get(path);
        return hunks ? { text: renderHunks(hunks), paths: [path] } : 'This change has no diff to show for that path.';
      },
    },
  ],
]);

export function toolDefinitions(hasSnapshot: boolean): ToolDefinition[] {
  return [...TOOLS]
    .filter(([, tool]) => hasSnapshot || !tool.needsSnapshot)
    .map(([name, { description, input }]) => ({ name, description, inputSchema: jsonSchemaOf(input) }));
}

export async function runTool(name: string, input: unknown, sources: ToolSources): Promise<ToolOutput> {
  try {
    const tool = TOOLS.get(name);
    if (!tool) throw new ToolError('There is no such tool.');
    const shown = await tool.run(input, sources);
    const { text, ...rest } = typeof shown === 'string' ? { text: shown } : shown;
    const cut = text.length > MAX_OUTPUT_CHARS ? `${text.slice(0, MAX_OUTPUT_CHARS)}\n[cut: ask for less]` : text;
    return { text: cut, isError: false, ...rest };
  } catch (error) {
    if (error instanceof ToolError) return { text: error.message, isError: true };
    throw error;
  }
}
