// Reads from a CI job's variables which pull request it is for, and how to reach the host.
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import type { HostSettings } from '../../../shared/contracts/ports/host.ts';
import { WinnowError } from '../../../shared/core/base/errors.ts';
import type { HostRepo } from '../../../shared/core/review/submission.ts';

export interface Job {
  repo: HostRepo;
  number: number;
  settings: HostSettings;
  /** The text of the comment that started the job, if one did. */
  comment?: string | undefined;
}

/** An empty variable counts as unset, which is how CI withholds a secret. */
type Read = (name: string) => string | undefined;

const PullNumber = z.coerce.number().int().positive();
const GithubEvent = z.union([
  z.object({ pull_request: z.object({ number: PullNumber }) }).transform((event) => event.pull_request.number),
  z
    .object({ issue: z.object({ number: PullNumber, pull_request: z.object({}) }) })
    .transform(({ issue }) => issue.number),
]);

const CommentEvent = z.object({ comment: z.object({ body: z.string() }) });

/** @param given `--pr`. */
export async function detectJob(env: NodeJS.ProcessEnv, given: number | undefined): Promise<Job> {
  const read: Read = (name) => env[name]?.trim() || undefined;
  if (read('GITHUB_ACTIONS') === 'true') return githubJob(read, given);
  if (read('GITLAB_CI') === 'true') return gitlabJob(read, given);
  return lacks('--post works in a GitHub Actions or GitLab CI job, and neither GITHUB_ACTIONS nor GITLAB_CI is true.');
}

async function githubJob(read: Read, given: number | undefined): Promise<Job> {
  const inRef = /^refs\/pull\/(\d+)\//.exec(read('GITHUB_REF') ?? '')?.[1];
  const event = await readEvent(read('GITHUB_EVENT_PATH'));
  return {
    comment: CommentEvent.safeParse(event).data?.comment.body,
    repo: { kind: 'github', path: read('GITHUB_REPOSITORY') ?? lacks('GITHUB_REPOSITORY is not set.') },
    number:
      given ??
      PullNumber.safeParse(inRef).data ??
      GithubEvent.safeParse(event).data ??
      lacks('This job is not for a pull request. Run it on the pull_request event, or pass --pr N.'),
    settings: {
      WINNOW_GITHUB_URL: read('WINNOW_GITHUB_URL') ?? read('GITHUB_API_URL'),
      WINNOW_GITHUB_TOKEN:
        read('WINNOW_GITHUB_TOKEN') ??
        read('GITHUB_TOKEN') ??
        lacks("--post needs a token. Set GITHUB_TOKEN to github.token in the step's env."),
    },
  };
}

async function readEvent(path: string | undefined): Promise<unknown> {
  try {
    return JSON.parse(await readFile(path ?? '', 'utf8'));
  } catch {
    return undefined;
  }
}

function gitlabJob(read: Read, given: number | undefined): Job {
  // A fork's pipeline runs in the fork, but its merge request belongs to the parent.
  const path = read('CI_MERGE_REQUEST_PROJECT_PATH') ?? read('CI_PROJECT_PATH') ?? lacks('CI_PROJECT_PATH is not set.');
  return {
    repo: { kind: 'gitlab', path },
    number:
      given ??
      PullNumber.safeParse(read('CI_MERGE_REQUEST_IID')).data ??
      lacks('This is not a merge request pipeline. Run the job on merge_request_event, or pass --pr N.'),
    settings: {
      WINNOW_GITLAB_URL: read('WINNOW_GITLAB_URL') ?? read('CI_SERVER_URL'),
      WINNOW_GITLAB_TOKEN:
        read('WINNOW_GITLAB_TOKEN') ??
        read('GITLAB_TOKEN') ??
        lacks(
          '--post needs a token, and CI_JOB_TOKEN cannot comment. Put one with the api scope in the CI/CD variable ' +
            'WINNOW_GITLAB_TOKEN. A protected variable does not reach merge request pipelines.',
        ),
    },
  };
}

function lacks(message: string): never {
  throw new WinnowError('invalid_environment', message);
}
