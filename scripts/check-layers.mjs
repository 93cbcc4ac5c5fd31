// node scripts/check-layers.mjs [ROOT]: fails on an import that breaks layers.mjs, or that closes a circle.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { CONFINED, LAYERS } from './layers.mjs';

const { dirname, join } = posix;
const root = process.argv[2] ?? '.';
/** Static, dynamic and type imports, and re-exports. */
const IMPORT = /^(?:import|export)\s(?:[^;'=]*?\sfrom\s)?'([^']+)'|\bimport\(\s*'([^']+)'/gm;

const files = [...new Set(LAYERS.map((layer) => layer.split('/')[0]))]
  .filter((top) => existsSync(join(root, top)))
  .flatMap((top) =>
    readdirSync(join(root, top), { recursive: true }).map((path) => join(top, path.replaceAll(sep, '/'))),
  )
  .filter((path) => /\.tsx?$/.test(path) && !path.includes('node_modules'));

const imports = files.flatMap((from) =>
  [...readFileSync(join(root, from), 'utf8').matchAll(IMPORT)].map(([, fixed, dynamic]) => {
    const name = fixed ?? dynamic;
    return name.startsWith('.') ? { from, to: join(dirname(from), name), isOurs: true } : { from, to: name };
  }),
);

const rankOf = (path) => LAYERS.findIndex((layer) => path.startsWith(`${layer}/`));

function faultOf({ from, to, isOurs }) {
  if (isOurs && /\.tsx?$/.test(to) && (rankOf(to) === -1 || rankOf(to) > rankOf(from)))
    return 'it is not in an earlier layer';
  const isAllowed = (folders) => folders.some((folder) => from.startsWith(`${folder}/`));
  return CONFINED.some(([names, folders]) => names.test(to) && !isAllowed(folders)) && 'it is confined to other layers';
}

/** The first circle among the files or folders that `nodeOf` names. */
function circle(nodeOf) {
  const edges = new Map();
  for (const { from, to } of imports.filter(({ isOurs }) => isOurs)) {
    if (nodeOf(from) !== nodeOf(to)) edges.set(nodeOf(from), (edges.get(nodeOf(from)) ?? new Set()).add(nodeOf(to)));
  }
  const cleared = new Set();
  const search = (node, trail) => {
    if (trail.includes(node)) return [...trail.slice(trail.indexOf(node)), node];
    for (const next of cleared.has(node) ? [] : (edges.get(node) ?? [])) {
      const found = search(next, [...trail, node]);
      if (found) return found;
    }
    cleared.add(node);
  };
  return [...edges.keys()].reduce((found, node) => found ?? search(node, []), undefined);
}

/** Each file, each folder, and at every depth each folder together with its subfolders. */
const depth = Math.max(0, ...files.map((path) => path.split('/').length - 1));
const groupings = [
  (path) => path,
  ...Array.from(
    { length: depth },
    (_, n) => (path) =>
      dirname(path)
        .split('/', depth - n)
        .join('/'),
  ),
];
const circles = new Set(groupings.flatMap((nodeOf) => circle(nodeOf)?.join(' -> ') ?? []));

const faults = [
  ...files.filter((path) => rankOf(path) === -1).map((path) => `${path} is in no layer.`),
  ...imports.filter(faultOf).map((each) => `${each.from} may not import ${each.to}: ${faultOf(each)}.`),
  ...[...circles].map((nodes) => `A circle: ${nodes}.`),
];
for (const fault of faults) console.error(fault);
if (faults.length > 0) console.error('scripts/layers.mjs has the rules.');
process.exitCode = faults.length > 0 ? 1 : 0;
