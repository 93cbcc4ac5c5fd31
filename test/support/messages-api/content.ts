/** Content may be a string or a list of blocks. */
export const blocksOf = (content) =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);

export const blocksOfType = (type, content) => blocksOf(content).filter((block) => block.type === type);

export const textOf = (content): string =>
  blocksOfType('text', content)
    .map((block) => block.text)
    .join('\n');

/** The same for the same content, wherever its cache breakpoints stand. */
export const identityOf = (value): string =>
  JSON.stringify(value, (key, field) => (key === 'cache_control' ? undefined : field));
