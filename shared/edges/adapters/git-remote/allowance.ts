import { WinnowError } from '../../../core/base/errors.ts';

export interface FetchLimits {
  /** Commits back from each tip. */
  depth: number;
  downloadBytes: number;
  /** Of one file, tree or commit, inflated. */
  objectBytes: number;
  /** Of all that is fetched, inflated. */
  unpackedBytes: number;
  milliseconds: number;
}

export const DEFAULT_LIMITS: FetchLimits = {
  depth: 8192,
  downloadBytes: 300 * 2 ** 20,
  objectBytes: 200 * 2 ** 20,
  unpackedBytes: 2048 * 2 ** 20,
  milliseconds: 240_000,
};
export const SEND_IT_INSTEAD = 'Run `winnow review` in a checkout instead, with WINNOW_URL set.';

/** The time and the bytes that one fetch has left. */
export class Allowance {
  readonly signal: AbortSignal;
  private readonly deadline: number;
  private downloaded = 0;
  private unpacked = 0;

  constructor(readonly limits: FetchLimits) {
    this.signal = AbortSignal.timeout(limits.milliseconds);
    this.deadline = Date.now() + limits.milliseconds;
  }

  /** Reads the clock too, because the signal cannot fire while the process is busy. */
  checkTime(): void {
    if (!this.signal.aborted && Date.now() < this.deadline) return;
    throw new WinnowError(
      'remote_timeout',
      `Fetching the change took over ${this.limits.milliseconds / 1000} seconds. ${SEND_IT_INSTEAD}`,
    );
  }

  countObject(bytes: number): void {
    if (bytes > this.limits.objectBytes) {
      throw new WinnowError(
        'too_large',
        `The repository has a file over the limit of ${Math.ceil(this.limits.objectBytes / 2 ** 20)} MB. ${SEND_IT_INSTEAD}`,
      );
    }
    this.countUnpacked(bytes);
  }

  countUnpacked(bytes: number): void {
    this.unpacked += bytes;
    if (this.unpacked <= this.limits.unpackedBytes) return;
    throw new WinnowError(
      'too_large',
      `The repository unpacks to over the limit of ${Math.ceil(this.limits.unpackedBytes / 2 ** 20)} MB. ${SEND_IT_INSTEAD}`,
    );
  }

  countDownload(bytes: number): void {
    this.downloaded += bytes;
    if (this.downloaded <= this.limits.downloadBytes) return;
    throw new WinnowError(
      'too_large',
      `The repository is over the limit of ${Math.ceil(this.limits.downloadBytes / 2 ** 20)} MB for one fetch. ${SEND_IT_INSTEAD}`,
    );
  }
}
