// Many clients may poll one review that has ended. Its view follows from its record and a result that never changes.
import type { Review } from '../../shared/contracts/api/responses.ts';
import type { Storage } from '../../shared/contracts/ports/ports.ts';
import type { ReviewRecord } from '../../shared/core/review/record.ts';
import { isActive } from '../../shared/core/review/transitions.ts';
import { byteSize } from '../../shared/pipeline/budget/worst-case.ts';
import { reviewView } from '../service/views.ts';

const MAX_KEPT_BYTES = 8 * 2 ** 20;
/** Short, so that a result which has been lost or deleted is not held for long. */
const KEPT_MS = 10_000;

export class RecentViews {
  /** By the whole record as JSON, oldest first. */
  private readonly kept = new Map<string, { view: Review; bytes: number; until: number }>();
  private bytes = 0;

  constructor(private readonly storage: Storage) {}

  async of(review: ReviewRecord): Promise<Review> {
    this.trim();
    if (isActive(review.state)) return reviewView(this.storage, review);
    const key = JSON.stringify(review);
    const view = this.kept.get(key)?.view ?? (await reviewView(this.storage, review));
    if (!this.kept.has(key)) {
      const bytes = key.length + byteSize(view);
      this.kept.set(key, { view, bytes, until: Date.now() + KEPT_MS });
      this.bytes += bytes;
    }
    return view;
  }

  private trim(): void {
    for (const [key, { bytes, until }] of this.kept) {
      if (this.bytes <= MAX_KEPT_BYTES && until > Date.now()) return;
      this.kept.delete(key);
      this.bytes -= bytes;
    }
  }
}
