import { createHttpEmbedder } from '../../shared/edges/adapters/embeddings/http-embedder.ts';
import { readEmbeddingsSettings } from '../../shared/edges/adapters/embeddings/settings.ts';
import type { Embedder } from '../../shared/pipeline/memory/recall/embedder.ts';
import { embeddingsKey } from './cloud-secrets.ts';
import { logFault } from './telemetry.ts';

export async function cloudEmbedder(): Promise<Embedder | undefined> {
  const settings = readEmbeddingsSettings(process.env);
  return settings && createHttpEmbedder({ ...settings, key: embeddingsKey, logFault });
}
