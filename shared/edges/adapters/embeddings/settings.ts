import { WinnowError } from '../../../core/base/errors.ts';
import { plainHttpUrl } from '../../../core/base/http.ts';

export interface EmbeddingsSettings {
  /** The whole address, ending in /embeddings. */
  url: string;
  model: string;
  /** Dollars for a million tokens. */
  price: number;
}

/** Undefined when none of the variables is set. An empty one counts as unset. */
export function readEmbeddingsSettings(env: Record<string, string | undefined>): EmbeddingsSettings | undefined {
  const names = ['WINNOW_EMBEDDINGS_URL', 'WINNOW_EMBEDDINGS_MODEL', 'WINNOW_EMBEDDINGS_PRICE'];
  const values = names.map((name) => env[name]?.trim());
  if (!values.some(Boolean)) return undefined;
  const [address, model, price] = values;
  if (!address || !model || !price) {
    throw invalid(`Embeddings also need ${names.filter((_, at) => !values[at]).join(' and ')}. Set all three or none.`);
  }
  if (!/^\d*\.?\d+$/.test(price)) {
    throw invalid('WINNOW_EMBEDDINGS_PRICE must be dollars for a million tokens, such as 0.02, or 0 if they are free.');
  }
  const url = plainHttpUrl(address);
  if (!url) {
    throw invalid('WINNOW_EMBEDDINGS_URL must be an http:// or https:// address with no user name or password.');
  }
  url.pathname = `${url.pathname.replace(/(\/embeddings)?\/*$/, '')}/embeddings`;
  return { url: url.href, model, price: Number(price) };
}

function invalid(message: string): WinnowError {
  return new WinnowError('invalid_environment', message);
}
