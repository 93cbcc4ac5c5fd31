import { generateKeyPairSync, verify } from 'node:crypto';
import { Refusal } from '../host-model/serve.ts';

const APP_ID = 7001;
const INSTALLATION_ID = 8001;

let keys;

export function appSettings() {
  keys ??= generateKeyPairSync('rsa', { modulusLength: 2048 });
  return {
    WINNOW_GITHUB_APP_ID: String(APP_ID),
    WINNOW_GITHUB_PRIVATE_KEY: keys.privateKey.export({ type: 'pkcs1', format: 'pem' }),
  };
}

export function isAppJwt(authorization = '') {
  const [, signed, claims, signature] = /^bearer ([\w-]+\.([\w-]+))\.([\w-]+)$/i.exec(authorization) ?? [];
  if (!keys || !signed) return false;
  if (!verify('sha256', Buffer.from(signed), keys.publicKey, Buffer.from(signature, 'base64url'))) return false;
  const { iss, exp } = JSON.parse(Buffer.from(claims, 'base64url').toString());
  const secondsLeft = exp - Date.now() / 1000;
  return Number(iss) === APP_ID && secondsLeft > 0 && secondsLeft <= 600;
}

/** The routes that take the App's JWT instead of a token. */
export function appRoutes(path, token) {
  return {
    'GET /repos/{owner}/{repo}/installation': {
      takesJwt: true,
      run: () => ({ body: { id: INSTALLATION_ID, app_id: APP_ID, app_slug: 'winnow' } }),
    },
    'POST /app/installations/{installation_id}/access_tokens': {
      takesJwt: true,
      run({ params, body }) {
        if (Number(params.installation_id) !== INSTALLATION_ID) throw new Refusal(404, 'Not Found');
        if (String(body?.repositories) !== path.split('/')[1]) throw new Error('The token must be for one repository.');
        return { status: 201, body: { token, expires_at: new Date(Date.now() + 3_600_000).toISOString() } };
      },
    },
  };
}
