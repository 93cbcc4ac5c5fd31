import { uploadMissing } from '../../functions/service/plan-submission.ts';
import type { WorkflowServices } from '../../functions/service/services.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';
import { once } from '../../shared/core/base/once.ts';
import { createAnthropicModel } from '../../shared/edges/adapters/anthropic/anthropic-model.ts';
import { openCheckoutSnapshot } from '../../shared/edges/checkout/checkout-snapshot.ts';
import { appendFault } from '../housekeeping/fault-log.ts';
import { type DataFolder, dataFolder } from '../storage/data-folder.ts';
import { openFileBlobs } from '../storage/file-blobs.ts';
import { fillReserve, releaseReserve } from '../storage/reserve.ts';
import { openSqliteTable } from '../storage/sqlite-table.ts';
import { isStorageFull } from '../storage/storage-error.ts';
import type { LocalEnvironment } from './environment.ts';

export interface LocalServices extends Omit<WorkflowServices, 'workflow'> {
  close(): void;
}

export function openLocalServices(environment: LocalEnvironment): LocalServices {
  const { home, model, embeddings, embeddingsKey, prices, policy, gitTokens, hostSettings } = environment;
  const folder = dataFolder(home);
  const table = openTable(folder);
  const blobs = openFileBlobs(folder.blobs);
  const services: LocalServices = {
    table,
    blobs,
    prices,
    policy,
    gitTokens: async () => gitTokens,
    openHost: async (repo) => (await import('../../shared/edges/adapters/open-host.ts')).openHost(hostSettings, repo),
    // Events and metrics have no listener on one machine. Callbacks work the same as in the cloud.
    announce: async () => undefined,
    hasModel: model !== undefined,
    retryDelayMs: 500,
    model: once(async () => {
      if (model) return createAnthropicModel(model);
      throw new WinnowError('model_setup', 'No model is configured. Set ANTHROPIC_API_KEY.');
    }),
    embedder: once(async () => {
      if (!embeddings) return undefined;
      const { createHttpEmbedder } = await import('../../shared/edges/adapters/embeddings/http-embedder.ts');
      return createHttpEmbedder({ ...embeddings, key: async () => embeddingsKey, logFault: services.logFault });
    }),
    async openSnapshot(key, format) {
      const bytes = await blobs.get(key);
      if (!bytes) throw uploadMissing();
      if (format === 'checkout') return openCheckoutSnapshot(bytes);
      return (await import('../../shared/core/snapshot/archive.ts')).openArchiveSnapshot(bytes);
    },
    logFault: (error) => void appendFault(folder.faultLog, error),
    close() {
      try {
        table.close();
      } catch (error) {
        // All is committed by now. Only the log could not be emptied, which the next sweep does.
        if (!isStorageFull(error)) throw error;
      }
    },
  };
  return services;
}

function openTable({ database, reserve }: DataFolder): ReturnType<typeof openSqliteTable> {
  let table: ReturnType<typeof openSqliteTable>;
  try {
    table = openSqliteTable(database);
  } catch (error) {
    if (!isStorageFull(error)) throw error;
    releaseReserve(reserve);
    table = openSqliteTable(database);
  }
  fillReserve(reserve);
  return table;
}
