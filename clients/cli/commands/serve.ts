import { once } from 'node:events';
import { startServer } from '../../../local/serve.ts';
import { isLoopback } from '../../../shared/contracts/api/server-settings.ts';
import { signInLink } from '../browser/links.ts';
import { EXIT } from '../common/exit-status.ts';
import type { GlobalFlags } from '../common/flags.ts';
import { guardInterrupts } from '../common/interrupts.ts';
import { printRemark, printResult } from '../common/streams.ts';

export function serve({ port, host, format }: GlobalFlags & { port: number; host: string }): Promise<number> {
  return guardInterrupts(async (signal) => {
    const interrupted = once(signal, 'abort');
    const { url, adminKey, madeKey, hasModel, stop } = await startServer({ env: process.env, port, host });
    // WINNOW_TOKEN outlives this server, and anything but a terminal may be a log.
    const link = madeKey || process.stdout.isTTY ? signInLink(`${url}/`, adminKey) : null;
    // One line in JSON too, since a reader cannot wait for the output to end.
    printResult(
      format === 'json'
        ? JSON.stringify({ url, token: madeKey, link })
        : [url, madeKey, link].filter(Boolean).join('\n'),
    );
    printRemark(
      madeKey
        ? 'Serving. The admin key above lasts until this server stops; set WINNOW_TOKEN to keep one.'
        : 'Serving, with WINNOW_TOKEN as the admin key.',
    );
    printRemark(link ? 'The link opens the web app, signed in.' : 'The web app is at the same address.');
    if (!hasModel)
      printRemark('ANTHROPIC_API_KEY is not set, so reviews run their checks and no model reads the code.');
    if (!isLoopback(url)) {
      printRemark('Other machines can connect, over plain HTTP. Put a TLS proxy in front.');
      printRemark('List the names by which they call this server in WINNOW_ALLOWED_HOSTS.');
    }
    await interrupted;
    await stop();
    return EXIT.ok;
  });
}
