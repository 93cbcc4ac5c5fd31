const TEMPLATE = /[._-](?:example|sample|template|tmpl|tpl|dist|defaults|schema)(?:\.|$)/;
const CODE = /\.(?:[cm]?[jt]sx?|py|rb|go|php|md)$|^(?:cmakelists|(?:requirements|constraints)[\w-]*)\.txt$/;
const VARIABLES =
  /^\.env(?:[._-].*)?$|\.env$|\.env\.(?:local|production|prod)$|^(?:\.envrc|\.flaskenv|\.dev\.vars|\.s3cfg|\.pypirc)$/;
const KEYS =
  /\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore)$|^id_(?:rsa|dsa|ecdsa|ed25519)(?:_\w+)?$|^(?:[._]netrc|\.pgpass|\.htpasswd|\.git-credentials|\.vault-token)$/;

/** Names that say nothing of what the file is, so its content decides. */
const COPY = /(?:\.(?:bak|backup|old|orig|save|copy|tmp|txt)|~)$/;
const SHOUTED_VARIABLE = /^(?:export )?[A-Z][A-Z0-9_]*=/;

export type SecretFileKind = 'variables' | 'keys';

/** Whether the file exists to hold secrets, so that its values are hidden unless they are plainly harmless. */
export function secretFileKind(path: string, text = ''): SecretFileKind | undefined {
  const lowerCase = path.toLowerCase();
  const name = lowerCase.slice(lowerCase.lastIndexOf('/') + 1);
  if (TEMPLATE.test(name) || CODE.test(name)) return undefined;
  if (VARIABLES.test(name) || lowerCase.endsWith('.aws/credentials')) return 'variables';
  if (KEYS.test(name)) return 'keys';
  return COPY.test(name) && isMostlyVariables(text) ? 'variables' : undefined;
}

function isMostlyVariables(text: string): boolean {
  const lines = text.match(/^[^#\s].*/gm) ?? [];
  return lines.filter((line) => SHOUTED_VARIABLE.test(line)).length > lines.length / 2;
}

export function isTemplate(path: string): boolean {
  return TEMPLATE.test(path.slice(path.lastIndexOf('/') + 1).toLowerCase());
}

export function isPlainCopy(path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1).toLowerCase();
  return COPY.test(name) && !CODE.test(name);
}
