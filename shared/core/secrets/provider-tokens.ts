import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintRuleReportDescriptor, SecretLintSourceCode } from '@secretlint/types';
import type { Secret } from './secret.ts';

/**
 * The secretlint rules in use. Left out: filter-comments, with which a change could switch the check off; gcp, which
 * reads the file system; and the rules for keys and URLs, which miss partial keys and would hide the host.
 */
const PROVIDERS: Record<string, string> = {
  '1password': '1Password',
  anthropic: 'Anthropic',
  aws: 'AWS',
  databricks: 'Databricks',
  docker: 'Docker',
  figma: 'Figma',
  github: 'GitHub',
  gitlab: 'GitLab',
  grafana: 'Grafana',
  groq: 'Groq',
  'hashicorp-vault': 'Vault',
  huggingface: 'Hugging Face',
  linear: 'Linear',
  notion: 'Notion',
  npm: 'npm',
  openai: 'OpenAI',
  sendgrid: 'SendGrid',
  shopify: 'Shopify',
  slack: 'Slack',
  vercel: 'Vercel',
};

const OTHER_TOKENS: Array<Pick<Secret, 'kind' | 'severity'> & { pattern: RegExp }> = [
  { kind: 'Stripe credential', severity: 'critical', pattern: /\b[rs]k_live_[A-Za-z0-9]{20,250}/g },
  // These are often public or short-lived, so they are masked and not reported.
  { kind: 'Google API key', severity: null, pattern: /\bAIza[\w-]{35}/g },
  { kind: 'JSON web token', severity: null, pattern: /(?<![\w-])eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/g },
  { kind: 'API key', severity: null, pattern: /(?<![\w-])(?:sk[-_]|whsec_)(?=[\w-]{0,40}\d)[\w-]{28,}/g },
  { kind: 'Credential', severity: null, pattern: /(?<=\b(?:Bearer|Basic) )(?=[\w.+/-]{0,40}\d)[\w.+/=-]{16,}/g },
];

const PLACEHOLDER = /x{6}|0{8}|example|your[-_]|placeholder|redacted/i;

/** The AWS rule takes as long as half of the others together, and can find nothing in a text without one of these. */
const AWS_HINT = /A[A-Z0-9]{19}|(?:ACCESS|[Aa]ccess)_?(?:KEY|[Kk]ey)/;

let reports: SecretLintRuleReportDescriptor[] = [];

// The rules are driven directly because secretlint's core profiles every call, in quadratic time and without release.
const context: SecretLintRuleContext = {
  sharedOptions: {},
  createTranslator: () => (messageId, data) => ({ message: '', messageId: String(messageId), data }),
  report: (report) => reports.push(report),
  ignore: () => undefined,
};

const scanners = rules.flatMap((rule) => {
  const provider = PROVIDERS[rule.meta.id.replace('@secretlint/secretlint-rule-', '')];
  return provider ? [{ provider, handler: rule.create(context, { enableIDScanRule: true }) }] : [];
});

/** Credentials that can be told by their shape alone. */
export function findProviderTokens(text: string): Secret[] {
  const secrets: Secret[] = [];
  const source = { content: text, filePath: '', ext: '' } as SecretLintSourceCode;
  for (const { provider, handler } of scanners) {
    if (provider === 'AWS' && !AWS_HINT.test(text)) continue;
    reports = [];
    handler.file?.(source);
    for (const { message, range } of reports) {
      if (message.messageId === 'AWSAccountID') continue;
      // The AWS rule's range has the value's length but starts at its name.
      const value = message.messageId === 'AWSSecretAccessKey' ? String(message.data.KEY) : text.slice(...range);
      const start = text.indexOf(value, range[0]);
      const isReal = !PLACEHOLDER.test(value) && (provider !== 'Slack' || /\d{6}/.test(value));
      const kind = `${provider} credential`;
      secrets.push({ start, end: start + value.length, kind, severity: isReal ? 'critical' : null });
    }
  }
  reports = [];
  for (const { pattern, kind, severity } of OTHER_TOKENS) {
    for (const { 0: value, index } of text.matchAll(pattern)) {
      secrets.push({
        start: index,
        end: index + value.length,
        kind,
        severity: PLACEHOLDER.test(value) ? null : severity,
      });
    }
  }
  return secrets;
}
