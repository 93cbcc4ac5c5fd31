// Part of the built command. V8's defaults suit a server, which has time to repay what they spend early.
import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  // One reply makes fetch's WebAssembly parser look hot, and optimising it costs more than all its parsing.
  // Code that keeps running still gets there.
  '--wasm-tiering-budget=100000000',
  // The secret patterns run often, and would be compiled twice.
  '--no-regexp-tier-up',
  // What start-up allocates stays alive, so collecting a small nursery only copies it about.
  '--semi-space-growth-factor=16',
];

/** Only for the V8 of Node 20, where they were measured: another may lack a flag, and would complain on stderr. */
export function setEngineFlags() {
  if (process.versions.v8.startsWith('11.')) for (const flag of FLAGS) setFlagsFromString(flag);
}

export function tuneEngine() {
  // Node's own code cache is refused once a flag changes, so its large modules come first. `Request` loads fetch.
  void globalThis.Request;
  process.getBuiltinModule('node:crypto');
  setEngineFlags();
  // zod reads this as it loads. Most schemas parse a few values, too few to repay generating code for them.
  globalThis.__zod_globalConfig = { ...globalThis.__zod_globalConfig, jitless: true };
}
