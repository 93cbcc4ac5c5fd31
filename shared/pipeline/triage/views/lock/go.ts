import { entryOf, type Reader } from './entry.ts';

export const readGoSum: Reader = async (text) =>
  text.split('\n').flatMap((row, index) => {
    if (row.trim() === '') return [];
    const [, module, version, manifest = '', hash] =
      /^([\w.~/+-]+) (v\d[\w.+-]*)(\/go\.mod)? (h1:[\w+/]+=*)\r?$/.exec(row) ?? [];
    if (!module || !hash) throw new Error('A line is not a checksum.');
    return entryOf({ name: module + manifest, version, line: index + 1, integrity: [hash], isQuiet: manifest !== '' });
  });
