import type { Model } from '../../shared/contracts/model/model.ts';
import { WinnowError } from '../../shared/core/base/errors.ts';
import { createAnthropicModel } from '../../shared/edges/adapters/anthropic/anthropic-model.ts';
import { createBedrockModel } from '../../shared/edges/adapters/anthropic/bedrock-model.ts';
import { createHttpEmbedder } from '../../shared/edges/adapters/embeddings/http-embedder.ts';
import { readEmbeddingsSettings } from '../../shared/edges/adapters/embeddings/settings.ts';
import type { Embedder } from '../../shared/pipeline/memory/recall/embedder.ts';
import { embeddingsKey, howToPutModelKey, modelKey } from './cloud-secrets.ts';
import { logFault } from './telemetry.ts';
import { optionalVariable, requiredVariable } from './variables.ts';

/** A warm function keeps its model, with its connections and what it learned of the service, until the key changes. */
export function cloudModel(): () => Promise<Model> {
  let bedrock: Model | undefined;
  let anthropic: { apiKey: string; model: Model } | undefined;
  return async () => {
    const provider = optionalVariable('WINNOW_PROVIDER') ?? 'anthropic';
    if (provider === 'bedrock') {
      bedrock ??= createBedrockModel({
        region: requiredVariable('AWS_REGION'),
        endpoint: optionalVariable('AWS_ENDPOINT_URL_BEDROCK_RUNTIME') ?? optionalVariable('AWS_ENDPOINT_URL'),
      });
      return bedrock;
    }
    if (provider !== 'anthropic') {
      throw new WinnowError('invalid_environment', `WINNOW_PROVIDER must be anthropic or bedrock, not "${provider}".`);
    }
    const apiKey = await modelKey();
    if (anthropic?.apiKey !== apiKey) {
      const baseUrl = optionalVariable('ANTHROPIC_BASE_URL');
      const workspaceId = optionalVariable('ANTHROPIC_WORKSPACE_ID');
      const credentialFix = `This deployment needs a working key. ${howToPutModelKey()}`;
      anthropic = { apiKey, model: createAnthropicModel({ apiKey, baseUrl, workspaceId, credentialFix }) };
    }
    return anthropic.model;
  };
}

export async function cloudEmbedder(): Promise<Embedder | undefined> {
  const settings = readEmbeddingsSettings(process.env);
  return settings && createHttpEmbedder({ ...settings, key: embeddingsKey, logFault });
}
