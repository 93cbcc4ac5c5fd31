/** Which of a repository's changes to take. */
export const MODES = ['auto', 'staged', 'unstaged', 'uncommitted', 'branch', 'all'] as const;
