/** A patch that adds these files, given as `{ path: content }`. */
export function patchAdding(files: Record<string, string>): string {
  return Object.entries(files)
    .map(([path, content]) => {
      const lines = content.replace(/\n$/, '').split('\n');
      const header = `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n`;
      return `${header}@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}\n`).join('')}`;
    })
    .join('');
}

/** Source of this many lines, which resembles no other seed's. */
export function sourceOf(seed: string | number, lines: number): string {
  return Array.from(
    { length: lines },
    (_, line) => `export const value${seed}x${line} = compute(${line}, 'f${seed}');\n`,
  ).join('');
}

/** @param pathOf Gives the path of the file with that index. */
export function manyFiles(
  count: number,
  lines: number,
  pathOf = (index: number) => `src/f${index}.ts`,
): Record<string, string> {
  return Object.fromEntries(
    Array.from({ length: count }, (_, index) => [pathOf(index), sourceOf(pathOf(index).replace(/\W/g, ''), lines)]),
  );
}
