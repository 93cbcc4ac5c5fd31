import { messageOf } from '../../../shared/core/base/errors.ts';

export interface Finding {
  /** A warning leaves Winnow able to run. */
  status: 'ok' | 'warning' | 'failed';
  /** Unless all is well, it ends with the fix. */
  detail: string;
}

export interface Check extends Finding {
  name: string;
}

export const ok = (detail: string): Finding => ({ status: 'ok', detail });
export const warning = (detail: string): Finding => ({ status: 'warning', detail });
export const failed = (detail: string): Finding => ({ status: 'failed', detail });

/** An error is a failed check: Winnow's own messages name their fix. */
export async function check(name: string, look: () => Finding | Promise<Finding>): Promise<Check> {
  try {
    return { name, ...(await look()) };
  } catch (error) {
    return { name, ...failed(messageOf(error)) };
  }
}
