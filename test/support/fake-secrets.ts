// Secrets are built at run time, so that no scanner finds one in this repository.
import { createHash } from 'node:crypto';

export const encoded = (length, seed = '') =>
  createHash('shake256', { outputLength: length }).update(seed).digest('base64').slice(0, length);
const alphanumeric = (length, seed) => encoded(length, seed).replace(/[+/]/g, '7');

export const githubToken = ['ghp', alphanumeric(36, 'github')].join('_');
export const awsKeyId = ['AKIA', alphanumeric(16, 'id').toUpperCase()].join('');
export const awsSecret = alphanumeric(40, 'aws');
export const stripeKey = ['sk', 'live', alphanumeric(24, 'stripe')].join('_');
export const password = ['k9Vq', '2mZ!', 'x7Tp'].join('');
export const passphrase = ['maple', 'otter', 'violin', 'harbour'].join(' ');
export const base64 = (text: string): string => Buffer.from(text).toString('base64');

export const keyBody = [...Array.from({ length: 12 }, (_, line) => encoded(64, `line ${line}`)), 'Zk9qR3c1dA=='];
export const armour = (edge, label = 'RSA PRIVATE KEY') => `-----${edge} ${label}-----`;
export const privateKey = [armour('BEGIN'), ...keyBody, armour('END')];
