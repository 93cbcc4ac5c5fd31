import { createPrivateKey } from 'node:crypto';
import { createAppAuth } from '@octokit/auth-app';
import { Octokit } from '@octokit/core';
import { paginateRest } from '@octokit/plugin-paginate-rest';
import * as z from 'zod';
import { HostError, type HostSettings } from '../../../contracts/ports/host.ts';
import { once } from '../../../core/base/once.ts';
import { RepoPath } from '../host-api/deliveries.ts';
import { type Account, type Purpose, refusalError, unansweredError } from '../host-api/failures.ts';
import { fetchWhole } from '../host-api/fetch-whole.ts';
import { readAddress, readSetting, readToken } from '../host-api/settings.ts';
import { refusalOf } from './refusal.ts';

const Client = Octokit.plugin(paginateRest);
export type Client = InstanceType<typeof Client>;

type Repo = { owner: string; repo: string };

interface Identity {
  token(): Promise<string>;
  /** As REST spells it, so a bot's ends in `[bot]`. */
  ownLogin(): Promise<string>;
  /** Only an App has one. */
  appId?: () => Promise<number>;
}

export interface Connection extends Identity {
  repo: Repo;
  /** Turns whatever `work` throws into a HostError. */
  call<T>(purpose: Purpose, work: (client: Client) => Promise<T>): Promise<T>;
}

const TOKEN = 'WINNOW_GITHUB_TOKEN';
const APP_ID = 'WINNOW_GITHUB_APP_ID';
const PRIVATE_KEY = 'WINNOW_GITHUB_PRIVATE_KEY';
const ADDRESS = 'WINNOW_GITHUB_URL';

const Installation = z.object({ id: z.int(), app_id: z.int(), app_slug: z.string() });
const Viewer = z.object({ viewer: z.object({ login: z.string() }) });

/** An App's settings win over a token. */
export function connect(settings: HostSettings, path: string): Connection {
  const [owner, name, ...rest] = path.split('/');
  if (!owner || !name || rest.length > 0 || !RepoPath.safeParse(path).success) {
    throw new HostError(`A GitHub repository is named as owner/name, not ${JSON.stringify(path)}.`, 'setup');
  }
  const repo = { owner, repo: name };
  const baseUrl = readAddress(settings, ADDRESS, 'https://api.github.com');
  const open = (auth?: string) => new Client({ auth, baseUrl, userAgent: 'winnow', request: { fetch: fetchWhole } });
  const isApp = Boolean(readSetting(settings, APP_ID) ?? readSetting(settings, PRIVATE_KEY));
  const identity = isApp ? appIdentity(settings, repo, open) : tokenIdentity(settings, open);
  const account = accountOf(isApp ? undefined : TOKEN);
  return {
    ...identity,
    repo,
    call: (purpose, work) =>
      attempt(account, purpose, async () => {
        try {
          return await work(open(await identity.token()));
        } catch (error) {
          // A token that GitHub has just issued takes a few seconds to reach all of its servers.
          if (!isApp || refusalOf(error)?.status !== 401) throw error;
          throw new HostError(`Could not ${purpose.action}: GitHub did not accept the token it issued.`, 'transient');
        }
      }),
  };
}

function tokenIdentity(settings: HostSettings, open: (auth: string) => Client): Identity {
  const token = readToken(settings, TOKEN);
  if (!token) throw new HostError(`To reach GitHub, set ${TOKEN}, or ${APP_ID} and ${PRIVATE_KEY}.`, 'setup');
  const purpose = { action: 'identify the token', permission: 'the permission "Metadata: read"' };
  // Unlike GET /user, this answers for a workflow's GITHUB_TOKEN and for any App's token.
  const askLogin = async () =>
    Viewer.parse(await open(token).graphql('query Viewer { viewer { login } }')).viewer.login;
  return { token: async () => token, ownLogin: once(() => attempt(accountOf(TOKEN), purpose, askLogin)) };
}

function appIdentity(settings: HostSettings, repo: Repo, open: (auth?: string) => Client): Identity {
  const appId = readSetting(settings, APP_ID);
  if (!appId) throw new HostError(`${PRIVATE_KEY} is set, so ${APP_ID} must be too.`, 'setup');
  // The library's request hook retries, so only its tokens are used.
  const auth = createAppAuth({ appId, privateKey: readPrivateKey(settings), request: open().request });
  const purpose = { action: 'sign in as the App', permission: `its App installed on ${repo.owner}/${repo.repo}` };
  const installation = once(() =>
    attempt(accountOf(), purpose, async () => {
      const { token } = await auth({ type: 'app' });
      return Installation.parse((await open(token).request('GET /repos/{owner}/{repo}/installation', repo)).data);
    }),
  );
  const issueToken = async () => {
    const { id } = await installation();
    const { token } = await auth({ type: 'installation', installationId: id, repositoryNames: [repo.repo] });
    return z.string().parse(token);
  };
  return {
    token: () => attempt(accountOf(), purpose, issueToken),
    ownLogin: async () => `${(await installation()).app_slug}[bot]`,
    appId: async () => (await installation()).app_id,
  };
}

function readPrivateKey(settings: HostSettings): string {
  const pem = readSetting(settings, PRIVATE_KEY)?.replaceAll('\\n', '\n');
  if (!pem) throw new HostError(`${APP_ID} is set, so ${PRIVATE_KEY} must be too.`, 'setup');
  try {
    return createPrivateKey(pem).export({ type: 'pkcs8', format: 'pem' }).toString();
  } catch {
    throw new HostError(`${PRIVATE_KEY} must hold the whole text of the App's .pem file.`, 'setup');
  }
}

function accountOf(credentialSetting = `${APP_ID} or ${PRIVATE_KEY}`): Account {
  return { host: 'GitHub', credentialSetting, addressSetting: ADDRESS };
}

async function attempt<T>(account: Account, purpose: Purpose, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof HostError) throw error;
    const refusal = refusalOf(error);
    throw refusal ? refusalError(account, purpose, refusal) : unansweredError(account, purpose, error);
  }
}
