import type { Model } from '../../../contracts/model/model.ts';
import { lacksRetention } from './account-setup.ts';
import { SDK_OPTIONS, withOwnHeaders } from './client-options.ts';
import { type Provider, setupFault } from './faults.ts';
import { createMessagesModel, type MessagesClient } from './messages-model.ts';

export interface BedrockOptions {
  region: string;
  /** Replaces the region's bedrock-runtime address. */
  endpoint: string | undefined;
}

const GLOBAL_PREFIX = 'global.anthropic.';

const RETENTION_FIX =
  'If AWS may keep prompts and replies for 30 days, run `aws bedrock put-account-data-retention --mode aws_review` ' +
  "in the stack's region. Otherwise name another model with --model or in .winnow.yml.";

const BEDROCK: Provider = {
  secret: '',
  credentialFix:
    'Check that the role may call bedrock:InvokeModelWithResponseStream on the global inference profile, that no ' +
    "organization policy forbids it, and that the account has access to Anthropic's models in the Bedrock console.",
  billingFix: "Mend the AWS account's payment method, which AWS Marketplace needs for Anthropic's models.",
  addressFix: 'Use a region that has Bedrock. If AWS_ENDPOINT_URL_BEDROCK_RUNTIME is set, mend or unset it.',
  explainSetup(status, said, model) {
    const refusal = `Bedrock refused to run ${model} (${said}).`;
    if (/payment.instrument/i.test(said)) return `${refusal} ${this.billingFix}`;
    if (/use case details/i.test(said)) return `${refusal} Submit Anthropic's use case form in the Bedrock console.`;
    if (lacksRetention(status, said)) return `${refusal} ${RETENTION_FIX}`;
    if (status === 401 || status === 403) return `${refusal} ${this.credentialFix}`;
    if (/model identifier is invalid/i.test(said) || (status === 404 && /model/i.test(said))) {
      return `${refusal} Name another model with --model or in .winnow.yml, or use a region that offers this one.`;
    }
    return undefined;
  },
};

/** Claude through Amazon Bedrock, signed with the process's AWS credentials. */
export function createBedrockModel(options: BedrockOptions): Model {
  const model = createMessagesModel(() => createClient(options), BEDROCK);
  return { send: async (request, sending) => model.send({ ...request, model: globalProfile(request.model) }, sending) };
}

/** A regional endpoint costs a tenth more than the price list says, so the cap would not hold. */
function globalProfile(model: string): string {
  if (model.startsWith(GLOBAL_PREFIX)) return model;
  if (model.startsWith('claude-')) return GLOBAL_PREFIX + model;
  throw setupFault(
    `Winnow uses only Bedrock's global endpoints, and ${model} is not one. Name it as claude-sonnet-5-6 is named.`,
  );
}

async function createClient({ region, endpoint }: BedrockOptions): Promise<MessagesClient> {
  const { AnthropicBedrock } = await import('@anthropic-ai/bedrock-sdk');
  return withOwnHeaders(
    new AnthropicBedrock({
      ...SDK_OPTIONS,
      awsRegion: region,
      baseURL: endpoint ?? `https://bedrock-runtime.${region}.amazonaws.com`,
      apiKey: null,
    }),
  );
}
