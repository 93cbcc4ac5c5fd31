/** A file in a form that formatting does not alter. Two files with equal forms mean the same. */
export interface Syntax {
  code: string;
  /** What the comments say, and where they stand in the code. Comments that tools obey belong in `code` too. */
  comments: string;
  /** The lines, from 1, at which a function or class begins, with the comments and decorators above it. */
  boundaries: { line: number; depth: number }[];
}

/** The lines, from 1, that end with the `{` of a function and begin with its `}`. At least one lies between them. */
export interface Body {
  opens: number;
  closes: number;
}

export interface Language {
  /** Whether a syntax error here is certain enough to report. A grammar that lags its language is not. */
  reportsErrors: boolean;
  /**
   * `gave up`: the text is too large, too deep or too slow to parse, which says nothing about whether it is valid.
   * @param path Chooses the dialect, such as JSX.
   */
  parse(text: string, path: string): Promise<Syntax | { errorLine: number } | 'gave up'>;
  /** For a language that can tell this faster than `parse` builds a form. */
  validate?(text: string, path: string): Promise<'valid' | { errorLine: number } | 'gave up'>;
  /** For a language that can find them faster than `parse` builds a form. None if the text does not parse. */
  boundaries?(text: string): Promise<Syntax['boundaries']>;
  /** For a language in which no function body affects how the rest is read. In order; none if the text does not parse. */
  bodies?(text: string): Promise<Body[]>;
}
