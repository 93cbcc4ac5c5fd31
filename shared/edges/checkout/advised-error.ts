import { WinnowError } from '../../core/base/errors.ts';

/** A failure whose advice suits only the command line. Another client adds its own to `problem`, by the code. */
export class AdvisedError extends WinnowError {
  constructor(
    code: 'no_repository' | 'no_git' | 'no_working_tree' | 'superseded',
    readonly problem: string,
    advice: string,
    options?: ErrorOptions,
  ) {
    super(code, `${problem} ${advice}`, options);
  }
}
