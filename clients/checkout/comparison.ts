import type { Origin } from '../../shared/review/origin.ts';
import type { CheckoutDescriptor } from './checkout-descriptor.ts';

/** Two sides of a repository and the patch between them. */
export interface Comparison extends Pick<CheckoutDescriptor, 'base' | 'head'> {
  mode: Origin['mode'];
  patch: Uint8Array;
  label: string;
  /** What to try if the patch is empty. */
  hint: string | null;
}
