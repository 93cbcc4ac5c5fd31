/** Writes figures into the suite's output, without the stack trace that Jest adds to console.log. */
export function print(title, figures) {
  const lines = Object.entries(figures).map(([name, value]) => `  ${name}: ${value.toLocaleString('en-US')}\n`);
  process.stdout.write(`${title}\n${lines.join('')}`);
}
