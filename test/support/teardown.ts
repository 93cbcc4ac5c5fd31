import { rmSync } from 'node:fs';
import { scratchRoot } from './scratch.ts';

export default function teardown() {
  rmSync(scratchRoot(process.pid), { recursive: true, force: true });
}
