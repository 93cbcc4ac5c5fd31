// Read straight from git, so that a mistake in Winnow's own diff code cannot agree with itself.

/** The files of `base...commit`, each with the lines that a host shows: `{ hunk, old, new }`, null on a side without. */
export function shownDiff(repository, base, commit) {
  const diff = (...args) => repository.git('--literal-pathspecs', 'diff', '-M', `${base}...${commit}`, ...args);
  const fields = diff('--name-status', '-z').split('\0').slice(0, -1);
  const files = [];
  while (fields.length > 0) {
    const [status, oldPath] = fields.splice(0, 2);
    const path = status.startsWith('R') ? fields.shift() : oldPath;
    let lines;
    files.push({ path, oldPath, lines: () => (lines ??= shownLines(diff('-U3', '--', oldPath, path))) });
  }
  return files;
}

function shownLines(patch) {
  const lines = [];
  let [hunk, oldLine, newLine] = [0, 0, 0];
  for (const text of patch.split('\n')) {
    const header = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (header) {
      [hunk, oldLine, newLine] = [hunk + 1, Number(header[1]), Number(header[2])];
    } else if (hunk > 0 && /^[ +-]/.test(text)) {
      lines.push({ hunk, old: text[0] === '+' ? null : oldLine++, new: text[0] === '-' ? null : newLine++ });
    }
  }
  return lines;
}
