import type { Origin } from '../../core/review/origin.ts';
import type { CheckoutDescriptor } from './checkout-descriptor.ts';
import type { Resolved } from './refs.ts';

/** Two sides of a repository and the patch between them. */
export interface Comparison extends Pick<CheckoutDescriptor, 'base' | 'head' | 'rules'> {
  mode: Origin['mode'];
  patch: Uint8Array;
  /** The base as it was named, in a mode that has one. */
  against?: Resolved;
  /** `name` is for people, and `exact` finds the range again. */
  range?: { name: string; exact: string };
  label: string;
  /** What to try if the patch is empty. */
  hint: string | null;
}
