// Which folder a resubmission may read.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { identifyRepository } from '../../../shared/edges/checkout/identify-repository.ts';
import type { ReviewFlags } from './flags.ts';

interface Wanted {
  /** The name that the review is filed under. */
  repo: string;
  /** Where the review says that its change was found. Whoever submitted it chose this. */
  recordedDir: string;
  isRemote: boolean;
}

/** A checkout of the review's repository, or why there is none. A folder that a server names is never even opened. */
export async function findCheckout(
  { repo, recordedDir, isRemote }: Wanted,
  flags: Pick<ReviewFlags, 'repo' | 'remoteUrl'>,
): Promise<{ dir: string } | { lack: string }> {
  const isChosenHere = isRemote || flags.repo !== undefined;
  const dir = isChosenHere ? resolve(flags.repo ?? '.') : recordedDir;
  if (!isChosenHere && !existsSync(dir)) return { lack: `${dir} is gone` };
  const name = await identifyRepository(dir, flags.remoteUrl);
  if (name === repo) return { dir };
  // `winnow serve` puts other people's reviews in the data folder, so even there a recorded folder proves nothing.
  // One filed under another name, with --remote-url, is read only from within it.
  if (!isChosenHere && name !== undefined && name === (await identifyRepository('.'))) return { dir };
  return { lack: `${dir} is not a checkout of ${repo}` };
}
