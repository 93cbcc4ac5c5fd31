import { once } from 'node:events';
import { readServerUrl, requireToken } from '../../../shared/contracts/api/server-settings.ts';
import { messageOf } from '../../../shared/core/base/errors.ts';
import { guardInterrupts } from '../common/interrupts.ts';
import { printError, printRemark } from '../common/streams.ts';
import { launch, launchPrivately } from './launch.ts';
import { signInLink } from './links.ts';

/** Shows a review in the browser. It never throws, since the exit status is the review's. */
export async function openReview(id: string): Promise<void> {
  const path = `/reviews/${encodeURIComponent(id)}`;
  try {
    const url = readServerUrl(process.env);
    await guardInterrupts((signal) => (url ? openOnServer(url + path, signal) : serveAndOpen(path, signal)));
  } catch (error) {
    printError(`Could not show the review: ${messageOf(error)}`);
  }
}

async function openOnServer(address: string, signal: AbortSignal): Promise<void> {
  const link = signInLink(address, requireToken(process.env));
  if (await launchPrivately(link, signal)) return printRemark(`Opened ${address}`);
  // Anything but a terminal may be a log.
  printRemark(`No browser could be opened. The review is at ${process.stderr.isTTY ? link : address}`);
}

async function serveAndOpen(path: string, signal: AbortSignal): Promise<void> {
  const interrupted = once(signal, 'abort');
  const { startServer } = await import('../../../local/serve.ts');
  // Without WINNOW_TOKEN the server makes a key that ends with it.
  const env = { ...process.env, WINNOW_TOKEN: undefined };
  const { url, adminKey, stop } = await startServer({ env, port: 0, host: '127.0.0.1' });
  const link = signInLink(url + path, adminKey);
  printRemark((await launch(link)) ? `Opened ${link}` : `No browser could be opened. The review is at ${link}`);
  printRemark('Serving it until you press Ctrl-C.');
  await interrupted;
  await stop();
}
