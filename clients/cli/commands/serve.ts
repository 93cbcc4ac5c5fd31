import { once } from 'node:events';
import { startServer } from '../../../local/serve.ts';
import { isLoopback } from '../../../shared/api/server-settings.ts';
import { EXIT } from '../exit-status.ts';
import type { GlobalFlags } from '../flags.ts';
import { guardInterrupts } from '../interrupts.ts';
import { printRemark, printResult } from '../streams.ts';

export function serve({ port, host, format }: GlobalFlags & { port: number; host: string }): Promise<number> {
  return guardInterrupts(async (signal) => {
    const interrupted = once(signal, 'abort');
    const { url, madeKey, hasModel, stop } = await startServer({ env: process.env, port, host });
    // One line in JSON too, since a reader cannot wait for the output to end.
    printResult(format === 'json' ? JSON.stringify({ url, token: madeKey }) : madeKey ? `${url}\n${madeKey}` : url);
    printRemark(
      madeKey
        ? 'Serving. The admin key above lasts until this server stops; set WINNOW_TOKEN to keep one.'
        : 'Serving, with WINNOW_TOKEN as the admin key.',
    );
    if (!hasModel)
      printRemark('ANTHROPIC_API_KEY is not set, so reviews run their checks and no model reads the code.');
    if (!isLoopback(url)) printRemark('Other machines can connect, over plain HTTP. Put a TLS proxy in front.');
    await interrupted;
    await stop();
    return EXIT.ok;
  });
}
