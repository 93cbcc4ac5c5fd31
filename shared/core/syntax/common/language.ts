/** A file's _form_: its code and comments, spelt in a way that formatting does not alter. Equal forms mean the same. */
export interface Syntax {
  code: string;
  /** What the comments say, and where they stand in the code. Comments that tools obey belong in `code` too. */
  comments: string;
  /** The lines, from 1, at which a function or class begins, with the comments and decorators above it. */
  boundaries: { line: number; depth: number }[];
}

export interface Language {
  /** Whether a syntax error here is certain enough to report. A grammar that lags its language is not. */
  reportsErrors: boolean;
  /**
   * `gave up`: the text is too large, too deep or too slow to parse, which says nothing about whether it is valid.
   * @param path Chooses the dialect, such as JSX.
   */
  parse(text: string, path: string): Promise<Syntax | { errorLine: number } | 'gave up'>;
}
