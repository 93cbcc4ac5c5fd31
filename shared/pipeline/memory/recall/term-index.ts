/** How soon repeats of a term stop adding weight, as BM25's k1. */
const SATURATION = 1.2;
/** Imagined documents that share no term. Without them, every term of a repository's only issue would count as common. */
const PRIOR_DOCUMENTS = 50;

/** How often a term occurs, by document. */
type Postings = Map<number, number>;

/** The cosine of BM25-weighted terms. Unlike BM25's own sum it runs from 0 to 1, so that "not near" can be told. */
export class TermIndex {
  private readonly postings = new Map<string, Postings>();
  private readonly size: number;
  private readonly lengths: Float64Array;

  constructor(documents: string[][]) {
    documents.forEach((terms, document) => {
      for (const term of terms) this.add(term, document);
    });
    this.size = documents.length;
    const squares = new Float64Array(this.size);
    for (const postings of this.postings.values()) this.accumulate(squares, postings, (weight) => weight ** 2);
    this.lengths = squares.map(Math.sqrt);
  }

  /** One score for each document. */
  closeness(terms: string[]): Float64Array {
    const counts = new Map<string, number>();
    for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
    const products = new Float64Array(this.size);
    let squares = 0;
    for (const [term, count] of counts) {
      const postings = this.postings.get(term);
      const asked = saturated(count) * this.rarity(postings?.size ?? 1);
      squares += asked ** 2;
      if (postings) this.accumulate(products, postings, (weight) => weight * asked);
    }
    const length = Math.sqrt(squares);
    return products.map((product, document) => product && product / (length * (this.lengths[document] as number)));
  }

  private add(term: string, document: number): void {
    const postings: Postings = this.postings.get(term) ?? new Map();
    this.postings.set(term, postings.set(document, (postings.get(document) ?? 0) + 1));
  }

  private accumulate(sums: Float64Array, postings: Postings, share: (weight: number) => number): void {
    const rarity = this.rarity(postings.size);
    for (const [document, count] of postings) (sums[document] as number) += share(saturated(count) * rarity);
  }

  private rarity(holders: number): number {
    return Math.log((this.size + PRIOR_DOCUMENTS) / (holders + 0.5));
  }
}

function saturated(count: number): number {
  return count / (count + SATURATION);
}
