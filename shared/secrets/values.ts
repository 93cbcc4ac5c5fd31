const REFERENCE = /^\$[A-Za-z_][\w.:]*$|\$[{(]|\{\{|#\{|<%|^\{[\w.]*\}$|%[sv(]|^%\w+%$|^<.*>$|^\[masked/;
const LOCATION =
  /^(?:[.~]{0,2}\/[\w.-]+\/|\.{1,2}\/|[a-z][a-z0-9+]{1,15}:\/\/|arn:)|\.(?:json|ya?ml|txt|pem|key|[jt]s)$/;
const KEYWORD = /^(?:true|false|null|none|nil|undefined|string|text|hidden|required|optional|inherit|include|omit)$/i;
const COLOUR = /^#[\da-f]{6}$/i;
const SECRET_WORD = /(?:^|[_.:/-])(?:pass\w*|pwd|secrets?|tokens?|(?:api)?keys?)(?:$|[_.:/-])/;
const PLACEHOLDER =
  /example|sample|dummy|fake|test|mock|demo|change.?(?:me|it|this)|your|placeholder|redacted|replace|insecure|passw[o0]rd|xxx|\*\*\*|\.\.\.|123456|abcdef/i;
const PROTECTED = /^(?:\$\w{1,10}\$|ENC[[(]|\{\w+\}|pbkdf2|encrypted:)/;

/** Whether the value points to a secret or names one, as `${TOKEN}`, `./key.pem` and `x-api-key` do. */
export function isReference(value: string): boolean {
  if (COLOUR.test(value)) return true;
  if (REFERENCE.test(value) || LOCATION.test(value) || KEYWORD.test(value) || !/[A-Za-z0-9]/.test(value)) return true;
  return /^[A-Za-z_.:/-]+\d?$/.test(value) && SECRET_WORD.test(value.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase());
}

export function mixesLettersAndDigits(value: string): boolean {
  return value.length >= 6 && /\d/.test(value) && /[A-Za-z]/.test(value);
}

/** Stricter than a mix, which identifiers such as `base64Token` also are. */
export function looksRandom(value: string): boolean {
  if (value.length < 8 || !mixesLettersAndDigits(value)) return false;
  return (value.match(/\d+/g) ?? []).length >= 3 || /\w[!@#%^]/.test(value);
}

/** Whether the value is worth stopping a change for. */
export function looksReal(value: string): boolean {
  if (value.length < 10 || PLACEHOLDER.test(value) || PROTECTED.test(value) || /\s/.test(value)) return false;
  const isWords = /^[a-z]+\d{0,4}(?:[_.:/-][a-z]*\d{0,4})+$/i.test(value);
  return !isWords && looksRandom(value);
}
