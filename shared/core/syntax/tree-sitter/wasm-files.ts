import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { gunzipSync } from 'node:zlib';

/** A build keeps its files beside the entry, and this code may be in a folder of chunks below that. */
const BUILT_FOLDERS = ['./grammars/', '../grammars/'];

function readWasm(module: string): Uint8Array<ArrayBuffer> {
  const name = `${module.slice(module.lastIndexOf('/') + 1)}.gz`;
  const built = BUILT_FOLDERS.map((folder) => new URL(folder + name, import.meta.url)).find(existsSync);
  return built ? gunzipSync(readFileSync(built)) : readFileSync(createRequire(import.meta.url).resolve(module));
}

export const readRuntime = (): Uint8Array<ArrayBuffer> => readWasm('web-tree-sitter/web-tree-sitter.wasm');

export const readGrammar = (name: string): Uint8Array<ArrayBuffer> =>
  readWasm(`@repomix/tree-sitter-wasms/out/tree-sitter-${name}.wasm`);
