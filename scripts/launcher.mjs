#!/usr/bin/env node
// Bundled as dist/winnow.js.
import { fileURLToPath } from 'node:url';
import { createChunkLoader } from './chunk-loader.mjs';
import { tuneEngine } from './tune-engine.mjs';

const loader = createChunkLoader(fileURLToPath(new URL('chunks', import.meta.url)), import.meta.url);
loader.load('./main.js');
// Any further chunk is a command's code. Help and flag errors need none, and would only be slowed.
loader.beforeNextChunk(tuneEngine);
