// Steps that an account must take before the service answers. These rejections have no code, so their words are matched.

export const WORKSPACE_FIX =
  "Set ANTHROPIC_WORKSPACE_ID (on AWS, the stack's workspaceId) to the wrkspc_ ID of a workspace that the key may " +
  'use, from https://platform.claude.com/settings/workspaces. A key that belongs to one workspace needs none.';

export const MALFORMED_WORKSPACE = 'ANTHROPIC_WORKSPACE_ID holds a character that no ID has. Copy the ID again.';

export const RETENTION_FIX =
  'Turn on 30-day retention for the workspace at https://platform.claude.com/settings/privacy, or name another ' +
  'model with --model or in .winnow.yml.';

/** The header is missing or malformed, or it names a workspace that the key cannot see. */
export function lacksWorkspace(status: number, said: string): boolean {
  return /anthropic-workspace-id/i.test(said) || (status === 404 && /^workspace\b/i.test(said));
}

export function lacksRetention(status: number, said: string): boolean {
  return status === 400 && /data retention/i.test(said);
}
