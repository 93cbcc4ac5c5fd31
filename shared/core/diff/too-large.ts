import { WinnowError } from '../base/errors.ts';
import { MAX_FILES, MAX_PATCH_BYTES } from '../base/limits.ts';

const FIX = 'Review it in parts, or leave generated and data files out of it.';

export function tooManyFiles(): WinnowError {
  return new WinnowError(
    'too_large',
    `The change is over the limit of ${MAX_FILES.toLocaleString('en-US')} files. ${FIX}`,
  );
}

export function tooManyDiffs(limit: number): WinnowError {
  return new WinnowError(
    'too_large',
    `The series is over the limit of ${limit.toLocaleString('en-US')} diffs. Pass its combined change, from \`git diff\`.`,
  );
}

export function patchTooLarge(): WinnowError {
  return new WinnowError(
    'too_large',
    `The change is over the limit of ${MAX_PATCH_BYTES / 2 ** 20} MB of patch. ${FIX}`,
  );
}
