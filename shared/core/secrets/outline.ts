// Which fields stand together. A parser would refuse templates and parts of files, which must be masked too.

export interface Field {
  name: string;
  /** The value without its quotes. Empty if it is a group or is missing. */
  start: number;
  end: number;
  isQuoted: boolean;
}

export interface Group {
  fields: Field[];
  /** The field whose value this is, and the group which that stands in. */
  owner?: { name: string; group: Group };
  /** Whether its beginning is not in the text, as in a hunk. */
  isCut: boolean;
}

const INDENTED_FIELD = /^([ \t]*)((?:- +){0,4})(["']?)([\w./-]{1,200})\3 ?:(?:[ \t]+|$)/;
const WIDEST_INDENT = 4;
/** Blocks within blocks overlap, so without a limit the same text could be read any number of times. */
const DEEPEST_BLOCK = 32;
const BLOCK_OPENING = /^[|>][-+\d]{0,2}(?:[ \t]+#.*)?$/;
const NO_CONTENT = /^\s*(?:#|\{\{|\{%|$)/;

/** YAML's mappings. Block scalars are outlined too, since they often hold more YAML. */
export function indentedGroups(text: string): Group[] {
  const groups: Group[] = [];
  const open: Array<{ column: number; group: Group; continued?: Field }> = [];
  let isCut = true;
  for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
    const [opening, indent = '', dashes = '', , name = ''] = INDENTED_FIELD.exec(line) ?? [];
    const isDivider = /^---(?:\s|$)/.test(line);
    if (isDivider) [open.length, isCut] = [0, false];
    const depth = line.search(/\S/);
    const inner = open.at(-1);
    const isInBlock = inner?.continued?.isQuoted && inner.column < depth;
    if (isDivider || depth < 0 || (NO_CONTENT.test(line) && !isInBlock)) continue;
    const column = opening ? indent.length + dashes.length : depth;
    while ((open.at(-1)?.column ?? -1) > depth) open.pop();
    for (const { column: outer, continued } of open) {
      if (!continued || outer >= depth) continue;
      if (continued.start === continued.end) continued.start = index + depth;
      continued.end = index + line.length;
    }
    if (!opening) continue;
    let level = open.at(-1);
    if (level?.column !== column) {
      const owner = level && { name: level.group.fields.at(-1)?.name ?? '', group: level.group };
      // A hunk's heading may be many levels above its first line.
      const skipsLevels = level ? column - level.column > WIDEST_INDENT : column > 0;
      level = { column, group: { fields: [], owner, isCut: isCut && !dashes && skipsLevels } };
      // A plain value cannot hold a field, so what looked like its start was an anchor or nothing.
      const outer = open.at(-1);
      if (outer?.continued && !outer.continued.isQuoted) {
        outer.continued.end = outer.continued.start;
        outer.continued = undefined;
      }
      groups.push(level.group);
      open.push(level);
    }
    const field = scalarOf(name, line.slice(opening.length).trimEnd(), index + opening.length);
    level.group.fields.push(field);
    const mayContinue = field.start === field.end || !field.isQuoted;
    level.continued = mayContinue && open.length <= DEEPEST_BLOCK ? field : undefined;
  }
  return groups;
}

function scalarOf(name: string, written: string, at: number): Field {
  const properties = /^(?:(?:&[\w-]+|!!\w+) +){0,2}/.exec(written)?.[0].length ?? 0;
  const [value, start] = [written.slice(properties), at + properties];
  if (BLOCK_OPENING.test(value)) return { name, start, end: start, isQuoted: true };
  const closing = /^["']/.test(value) ? value.search(/(?<=.)["'],?(?:[ \t]+#.*)?$/s) : -1;
  if (closing > 0) return { name, start: start + 1, end: start + closing, isQuoted: true };
  return {
    name,
    start,
    end: start + value.slice(0, /(?:^|[ \t])#/.exec(value)?.index).trimEnd().length,
    isQuoted: false,
  };
}

/** Closing quotes are optional, so that no stretch of text is tried twice. */
const TOKEN =
  /(?<![\w./-])(["']?)([\w./-]{1,200})\1[ \t]{0,40}(?:=>|[:=])[ \t]{0,40}(?:"([^"\\\n]*(?:\\.[^"\\\n]*)*)"?|'([^'\n]*)'?|(\$?\{\{[^\n}]{0,200}\}\}|\$\{[^\n}]{0,200}\}|[^\s,;{}()[\]<>"']+))?|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[{}()]|<(?=[A-Za-z][\w:.-]{0,60}\s)|>/dg;

/** Objects in JSON, HCL, YAML's flow style and code, keyword arguments, and the attributes of a tag. */
export function bracketedGroups(text: string): Group[] {
  let group: Group = { fields: [], isCut: true };
  const groups = [group];
  const outer: Array<{ group: Group; opening: string }> = [];
  for (const match of text.matchAll(TOKEN)) {
    const { 0: token, 2: name } = match;
    if (name) {
      const [start, end] = match.indices?.[3] ?? match.indices?.[4] ?? match.indices?.[5] ?? [0, 0];
      group.fields.push({ name, start, end, isQuoted: match[5] === undefined });
    } else if ('{(<'.includes(token)) {
      outer.push({ group, opening: token });
      group = { fields: [], owner: { name: group.fields.at(-1)?.name ?? '', group }, isCut: false };
      groups.push(group);
    } else if ('})'.includes(token) || (token === '>' && outer.at(-1)?.opening === '<')) {
      const enclosing = outer.pop()?.group;
      group = enclosing ?? { fields: [], isCut: true };
      if (!enclosing) groups.push(group);
    }
  }
  return groups;
}
