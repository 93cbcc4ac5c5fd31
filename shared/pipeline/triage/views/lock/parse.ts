// The parsers that the readers share, each with the lines at which things start.

import { visit } from 'jsonc-parser';
import { parse } from 'smol-toml';
import { isMap, isScalar, LineCounter, parseAllDocuments } from 'yaml';

export interface Parsed {
  data: unknown;
  lineOf(...path: Array<string | number>): number;
}

export function parseJson(text: string): Parsed {
  const data: unknown = JSON.parse(text);
  const lines = new Map<string, number>();
  visit(text, {
    onObjectBegin(_offset, _length, line, _column, pathOf) {
      lines.set(pathOf().join('\n'), line + 1);
    },
  });
  return { data, lineOf: (...path) => lines.get(path.join('\n')) ?? 1 };
}

/** Every value is a string, so that the version 1.10 stays as written. */
export function parseYaml(text: string): Parsed[] {
  const lineCounter = new LineCounter();
  // The test for repeated keys takes quadratic time, so it is made below.
  const documents = parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false, lineCounter, logLevel: 'error' });
  return documents.map((document) => {
    if (document.errors.length + document.warnings.length > 0) throw new Error('It is not plain YAML.');
    const lines = new Map<string, number>();
    const note = (node: unknown, path: unknown[]): void => {
      for (const { key, value } of isMap(node) ? node.items : []) {
        if (!isScalar(key) || key.value === '<<') throw new Error('A key is not plain.');
        const inner = [...path, key.value];
        if (lines.has(inner.join('\n'))) throw new Error('A key is repeated.');
        lines.set(inner.join('\n'), lineCounter.linePos(key.range?.[0] ?? 0).line);
        note(value, inner);
      }
    };
    note(document.contents, []);
    return { data: document.toJS({ maxAliasCount: 0 }), lineOf: (...path) => lines.get(path.join('\n')) ?? 1 };
  });
}

/** Lines are known for each `[[package]]`, by its index. */
export function parseToml(text: string): Parsed {
  const lines = text.split('\n').flatMap((line, index) => (line.startsWith('[[package]]') ? index + 1 : []));
  return { data: parse(text), lineOf: (index) => lines[Number(index)] ?? 1 };
}
