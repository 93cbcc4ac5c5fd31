import type { ListedFile } from './types.ts';

/** The files whose path, new or old, holds every word of the filter. */
export function filterFiles(files: ListedFile[], filter: string): ListedFile[] {
  const words = filter.toLowerCase().match(/\S+/g);
  if (!words) return files;
  return files.filter(({ path, oldPath }) => {
    const names = `${path} ${oldPath ?? ''}`.toLowerCase();
    return words.every((word) => names.includes(word));
  });
}
