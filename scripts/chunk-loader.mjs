// Part of the built command. Node 20 can keep a code cache only for a vm.Script, so the chunks are run as such.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Script } from 'node:vm';

/** V8 itself refuses a cache from another version, but not one from another kind of machine. */
export const cacheFileOf = (file) => `${file}.${process.platform}-${process.arch}.cache`;

export function compileChunk(file, cachedData) {
  const source = `(function (module, require, commandUrl) {${readFileSync(file, 'utf8')}\n})`;
  return new Script(source, { filename: file, cachedData });
}

function readCache(file) {
  try {
    return readFileSync(cacheFileOf(file));
  } catch {
    // The source is compiled instead.
    return undefined;
  }
}

/** Loads the chunks in `dir`, which see `commandUrl` as their `import.meta.url`. */
export function createChunkLoader(dir, commandUrl) {
  const requireExternal = createRequire(commandUrl);
  const modules = new Map();
  let pending;

  function load(name) {
    if (!name.startsWith('./')) return requireExternal(name);
    if (!modules.has(name)) {
      pending?.();
      pending = undefined;
      const file = join(dir, name);
      const module = { exports: {} };
      compileChunk(file, readCache(file)).runInThisContext()(module, load, commandUrl);
      modules.set(name, module);
    }
    return modules.get(name).exports;
  }

  return {
    load,
    beforeNextChunk(action) {
      pending = action;
    },
  };
}
