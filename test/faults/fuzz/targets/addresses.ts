// Addresses, environment variables and the paths of the state machine.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { applyResultPath, readPath } from '../../../../local/interpreter/paths.ts';
import { StatesError } from '../../../../local/interpreter/states-error.ts';
import { requestGuard } from '../../../../local/request-guard.ts';
import { readEnvironment } from '../../../../local/runtime/environment.ts';
import { repoNameFromUrl } from '../../../../shared/core/base/repo-name.ts';
import { parseAllowList, requireAllowed } from '../../../../shared/service/deployment/allow-list.ts';
import { mutated, oneOf, phrase } from '../mutate.ts';
import { type Target, unlessRefused } from '../target.ts';

export const URL_WORDS = [
  ...'/\\.@:#?;',
  '..',
  '/../',
  '%2e',
  '%2e%2e',
  '%2F',
  '.git',
  'acme',
  'other.example',
  '[::1]',
];
const ALLOWED = parseAllowList('https://git.example/acme', 'REMOTES');
const part = phrase([...'abZ1_-'], 5, 1);

const VARIABLES = {
  WINNOW_DAILY_CAP: '2.5',
  WINNOW_COST_CEILING: '5',
  WINNOW_SLOTS: '10',
  WINNOW_ALLOWED_REMOTES: 'https://git.example/acme, http://127.0.0.1:1/a',
  WINNOW_ALLOWED_HOSTS: 'winnow.example, [::1]',
  WINNOW_GIT_TOKENS: 'git.example=hunter2,b.example:1=u:hunter2',
  WINNOW_PRICES: 'local=1.5/2',
  WINNOW_EMBEDDINGS_URL: 'http://127.0.0.1:1/v1',
  ANTHROPIC_BASE_URL: 'http://127.0.0.1:1',
};
const variable = oneOf(Object.keys(VARIABLES)).chain((name) =>
  fc.tuple(fc.constant(name), mutated([VARIABLES[name]], [...',=/:.-e9', '1e308', 'Infinity', '9'.repeat(400)])),
);

export const addressTargets: Target[] = [
  {
    name: 'an allowed address stays under its prefix however a server decodes it',
    runs: 2000,
    inputs: mutated(['https://git.example/acme/shop.git'], URL_WORDS),
    async check(address) {
      const url = await unlessRefused(['address_not_allowed'], () => requireAllowed(ALLOWED, address));
      if (!url) return false;
      const decoded = unescape(url.pathname).replace(/[^\w/\\.]/g, '_');
      assert.match(new URL(url.origin + decoded).href, /^https:\/\/git\.example\/acme(\.git)?(\/|$)/);
      assert.equal(url.username + url.password, '');
    },
  },
  {
    name: 'every way to write a remote gives one name, without its password',
    runs: 500,
    inputs: fc.tuple(part, part, phrase([...'p:@%1'], 5), oneOf(['', '.git', '/', '.git/'])),
    check([owner, name, password, end]) {
      const forms = [`https://u:${password}@Git.Example:8443/`, 'git@git.example:', 'ssh://git@git.example:22/'];
      for (const form of [...forms, 'git.example/']) {
        assert.equal(repoNameFromUrl(`${form}${owner}/${name}${end}`), `git.example/${owner}/${name}`);
      }
    },
  },
  {
    name: 'a damaged variable is refused without its secret, or gives usable numbers',
    runs: 1500,
    inputs: variable,
    async check([name, value]) {
      const env = {
        HOME: '/home',
        WINNOW_EMBEDDINGS_MODEL: 'm',
        WINNOW_EMBEDDINGS_PRICE: '0',
        ...VARIABLES,
        [name]: value,
      };
      const read = await unlessRefused(['invalid_environment', 'invalid_prices'], () => {
        try {
          requestGuard(env, '127.0.0.1');
          return readEnvironment(env);
        } catch (error) {
          assert.doesNotMatch(error.message, /hunter2/);
          throw error;
        }
      });
      if (!read) return false;
      const { ceiling = 0, slots = 1, deploymentCaps } = read.policy;
      const rates = [...read.prices.values()].flatMap(({ input, output }) => [input, output]);
      for (const number of [ceiling, slots, deploymentCaps.daily ?? 0, ...rates]) {
        assert.ok(number >= 0 && Number.isFinite(number), `${number}`);
      }
    },
  },
  {
    name: 'a result is read back from the path where it was put',
    runs: 1000,
    inputs: phrase(['.a', '.b', '.c', '.__proto__', '.constructor', '.length'], 3),
    check(steps) {
      const path = `$${steps}`;
      const make = () => ({ a: [{ b: 1 }], b: { a: null } });
      const input = make();
      try {
        assert.equal(readPath(path, applyResultPath(path, input, 'result')), 'result');
      } catch (error) {
        if (!(error instanceof StatesError && /does not fit/.test(error.cause ?? error.message))) throw error;
      }
      assert.deepEqual(input, make());
    },
  },
];
