export interface Embeddings {
  /** One for each text, in order, and all of one length. */
  vectors: number[][];
  /** Null when the server reported none, in which case the call counts at its worst case. */
  tokens: number | null;
}

export interface Embedder {
  /** Vectors are compared only with those of the same model. */
  model: string;
  /** Dollars for a million tokens. */
  price: number;
  /** One attempt, with no retry of its own. Throws only ModelError. */
  embed(texts: string[], signal: AbortSignal): Promise<Embeddings>;
}
