import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('../../..', import.meta.url));
export const REGION = 'us-east-1';
/** moto's default. */
export const ACCOUNT = '123456789012';

export const arnOf = (service, resource) => `arn:aws:${service}:${REGION}:${ACCOUNT}:${resource}`;
