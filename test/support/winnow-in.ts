import { runCli } from './cli.ts';
import { scratchDir } from './scratch.ts';

export const CONFLICT = `${'<'.repeat(7)} HEAD\nx = 1\n${'='.repeat(7)}\nx = 2\n${'>'.repeat(7)} other\n`;

export const patchAdding = (path, line = 'x = 1') =>
  `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+${line}\n`;

/** The command in one folder, with a data folder of its own and no model. */
export function winnowIn(cwd = scratchDir(), env = {}) {
  const home = scratchDir();
  const options = { cwd, env: { WINNOW_HOME: home, ...env } };
  const run = (line, input?) => runCli(line.split(' '), { ...options, input });
  const json = async (line, input?) => {
    const { status, stdout, stderr } = await run(`${line} --format json`, input);
    if (stdout === '') throw new Error(`Exit ${status}: ${stderr}`);
    return { status, stderr, ...JSON.parse(stdout) };
  };
  return { run, json, home, options };
}

export const pathsOf = ({ files }) => files.map(({ path }) => path).sort();
