// Gemfile.lock, which Bundler itself reads line by line, by depth of indentation.
import { type Entry, entryOf, type Reader, settingsOf } from './entry.ts';

const SOURCES = ['GEM', 'GIT', 'PATH', 'PLUGIN SOURCE'];
const SECTIONS = [...SOURCES, 'PLATFORMS', 'DEPENDENCIES', 'CHECKSUMS', 'RUBY VERSION', 'BUNDLED WITH'];
const ROW = /^( +)([\w.-]+)(?: \(([^()]+)\))?(!)?(?: (sha\d+=\S+))?$/;
const RUBYGEMS = /^remote: https:\/\/rubygems\.org\/?$/;

export const readBundler: Reader = async (text) => {
  const settings = settingsOf({});
  const gems = new Map<string, Entry>();
  const entries = [settings];
  let [section, options]: [string, string[]] = ['', []];
  let gem: Entry | undefined;
  for (const [index, row] of text.split(/\r?\n/).entries()) {
    if (row === '') continue;
    const [, indent, name = '', detail = '', pin = '', hash] = ROW.exec(row) ?? [];
    const isSource = SOURCES.includes(section);
    if (SECTIONS.includes(row)) {
      [section, options, gem] = [row, [], undefined];
    } else if (isSource && !gem && /^ {2}[a-z_]+:(?: \S+)?$/.test(row)) {
      if (row !== '  specs:') options.push(row.trim());
    } else if (isSource && indent?.length === 4 && detail) {
      const [version, ...platform] = detail.split('-');
      gem = entryOf({
        name: platform.length > 0 ? `${name} (${platform.join('-')})` : name,
        version,
        line: index + 1,
        source:
          section === 'GEM' && options.every((each) => RUBYGEMS.test(each)) ? '' : [section, ...options].join(' '),
        addresses: options.filter((each) => each.startsWith('remote: ')).map((each) => each.slice('remote: '.length)),
        isOwn: section === 'PATH',
      });
      entries.push(gem);
      gems.set(`${name} ${detail}`, gem);
    } else if (gem && indent?.length === 6) {
      gem.fields.push([`dependencies.${name}`, detail || '*']);
    } else if (section === 'CHECKSUMS' && indent) {
      if (hash) gems.get(`${name} ${detail}`)?.integrity.push(hash);
      if (!gems.has(`${name} ${detail}`)) settings.fields.push([`checksum of ${name}`, `${detail} ${hash}`]);
    } else if (section === 'DEPENDENCIES' && indent) {
      settings.fields.push([`dependencies.${name}`, (detail || '*') + (pin && ' (source: its own)')]);
    } else if (section && !isSource && /^ +[\w.-]+(?: [\w.]+)?(?: \([\w. ]+\))?$/.test(row)) {
      settings.fields.push([section, row.trim()]);
    } else {
      throw new Error('A line is not one that Bundler writes.');
    }
  }
  return entries;
};
