const GITHUB_COMMAND =
  'add-mask|add-matcher|add-path|debug|echo|endgroup|error|group|notice|remove-matcher|save-state|set-env|set-output|stop-commands|warning';
/** GitHub's commands begin a line. Its older form, and those of Azure Pipelines and TeamCity, may stand anywhere. */
const COMMAND_START = new RegExp(
  `:(?<=^[^\\S\\n]*:)(?=:(?:${GITHUB_COMMAND})(?: |::))|#(?=#(?:vso|teamcity)?\\[)`,
  'gim',
);

/** Spells out the first character of whatever a CI runner would obey. In JSON the text parses back unchanged. */
export function withoutCiCommands(output: string): string {
  return output.replace(COMMAND_START, (character) => (character === ':' ? '\\u003a' : '\\u0023'));
}
