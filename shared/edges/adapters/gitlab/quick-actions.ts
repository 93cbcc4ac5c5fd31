const SUGGESTION_OR_ACTION =
  /^(`{3,})suggestion:-\d+\+0\n(?:(?!`{3,}suggestion:)[^\n]*\n)*? {0,3}\1`*[ \t]*$|^\/(?!winnow\b)[a-z_]+(?=\s|$)/gim;

/**
 * GitLab runs a comment's line such as `/merge` or `/approve` as its author, and ours quote the model and the change.
 * An indented line is only text. A suggestion is left alone, because it is code that will be applied as it stands.
 */
export function disarmQuickActions(body: string): string {
  // GitLab drops carriage returns before it looks, and trims the start of a comment.
  return body.replaceAll('\r', '').replace(SUGGESTION_OR_ACTION, (match, fence: string | undefined, offset: number) => {
    if (fence) return match;
    return offset === 0 ? `\\${match}` : ` ${match}`;
  });
}
