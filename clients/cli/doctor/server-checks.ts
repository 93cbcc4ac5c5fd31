import manifest from '../../../package.json' with { type: 'json' };
import type { Caller } from '../../../shared/contracts/api/admin.ts';
import { isLoopback, readServerUrl, requireToken } from '../../../shared/contracts/api/server-settings.ts';
import type { ApiKey } from '../../../shared/core/review/api-key.ts';
import { WinnowClient } from '../../../shared/edges/client/client.ts';
import { covers, hasRole } from '../../../shared/service/deployment/scope.ts';
import { type Check, check, type Finding, failed, ok, warning } from './check.ts';

/** A diagnosis should come quickly, and show the faults that retries would hide. */
const IMPATIENT = { timeoutMs: 15_000, retryDelaysMs: [] };

/** Stops at the first failure, on which the later checks would depend. */
export async function checkServer(env: NodeJS.ProcessEnv, repo: string | undefined): Promise<Check[]> {
  let baseUrl = '';
  let version: string | undefined;
  const server = await check('Server', async () => {
    baseUrl = readServerUrl(env) ?? '';
    ({ version } = await new WinnowClient({ baseUrl, ...IMPATIENT }).health());
    return baseUrl.startsWith('https:') || isLoopback(baseUrl)
      ? ok(baseUrl)
      : warning(`${baseUrl} is plain HTTP, so the key and the code travel unencrypted. Use an https:// address.`);
  });
  if (version === undefined) return [server];
  const checks = [server, { name: 'Version', ...judgeVersion(version) }];

  let caller: Caller | undefined;
  checks.push(
    await check('Key', async () => {
      caller = await new WinnowClient({ baseUrl, token: requireToken(env), ...IMPATIENT }).currentKey();
      return judgeRole(caller.key);
    }),
  );
  if (!caller) return checks;
  if (repo) checks.push({ name: 'Scope', ...judgeScope(caller.key, repo) });
  return [...checks, { name: 'Model', ...judgeModel(caller) }];
}

function judgeVersion(version: string): Finding {
  if (version === manifest.version) return ok(version);
  return warning(`The server has ${version}, and this command ${manifest.version}. Install the same on both.`);
}

function judgeRole(key: ApiKey): Finding {
  const about = `"${key.name}" has the role ${key.role} for ${key.repos}`;
  if (hasRole(key, 'submit')) return ok(`${about}.`);
  return warning(`${about}, so it cannot start a review. Ask an admin for a key with the role submit.`);
}

function judgeScope(key: ApiKey, repo: string): Finding {
  if (covers(key, repo)) return ok(`The key covers ${repo}.`);
  return failed(`The key does not cover ${repo}. An admin makes one with: winnow keys create NAME --repos ${repo}`);
}

function judgeModel({ hasModel }: Caller): Finding {
  if (hasModel) return ok('The server has a model.');
  return warning('The server has no model, so only the checks run. Its operator must give it a model key.');
}
