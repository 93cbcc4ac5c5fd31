// The changes under review. Every line is written once, so its text says which it is in any commit.
import { patchAdding } from '../../support/patches.ts';
import type { Random } from './random.ts';

export interface Commit {
  id: string;
  /** The lines of each source file. All are new since the base. */
  sources: Record<string, string[]>;
  /** Files that no model needs to read, with the disposition that each must get. */
  others: Record<string, 'generated' | 'opaque'>;
}

/** Swift has no parser here: WebAssembly compiles on real time. */
const PATHS = ['auth/login', 'auth/session', 'payments/charge', 'shop/cart', 'shop/list'].map(
  (name) => `src/${name}.swift`,
);
const FUNCTION_LINES = 3;
const SOURCE_MAP =
  'diff --git a/app.js.map b/app.js.map\n--- a/app.js.map\n+++ b/app.js.map\n@@ -1 +1 @@\n-{"mappings":"AA"}\n+{"mappings":"AB"}\n';
const IMAGE =
  'diff --git a/logo.png b/logo.png\nnew file mode 100644\nindex 0000000..1234567\nBinary files /dev/null and b/logo.png differ\n';

export const isBug = (line: string) => line.includes('BUG');
export const isBlockingBug = (line: string) => line.includes('BUG:high');

export function patchOf({ sources, others }: Commit): string {
  const texts = Object.fromEntries(Object.entries(sources).map(([path, lines]) => [path, lines.join('\n')]));
  return (others['app.js.map'] ? SOURCE_MAP : '') + (others['logo.png'] ? IMAGE : '') + patchAdding(texts);
}

export class Commits {
  readonly byId = new Map<string, Commit>();
  private functions = 0;

  constructor(private readonly random: Random) {}

  /** A first commit, or one that edits, adds or removes a little. */
  next(parent?: Commit): Commit {
    const { random } = this;
    const sources = { ...parent?.sources };
    for (let edits = random.between(1, parent ? 2 : 4); edits > 0; edits--) {
      const path = random.pick(PATHS);
      const lines = sources[path] ?? [];
      const at = random.between(0, lines.length / FUNCTION_LINES) * FUNCTION_LINES;
      const removes = at < lines.length && random.chance(0.5);
      sources[path] = removes ? lines.toSpliced(at, FUNCTION_LINES) : lines.toSpliced(at, 0, ...this.newFunction());
      if (sources[path].length === 0) delete sources[path];
    }
    if (Object.keys(sources).length === 0) sources[PATHS[0]] = this.newFunction();
    const others = parent?.others ?? {
      ...(random.chance(0.3) && { 'app.js.map': 'generated' as const }),
      ...(random.chance(0.3) && { 'logo.png': 'opaque' as const }),
    };
    const commit = { id: random.bytes(20).toString('hex'), sources, others };
    this.byId.set(commit.id, commit);
    return commit;
  }

  private newFunction(): string[] {
    const number = ++this.functions;
    const mark = this.random.pick(['', '', '', ' // BUG:high', ' // BUG:high', ' // BUG:low']);
    return [`func step${number}() {`, `  apply(${number})${mark}`, `} // step${number}`];
  }
}
