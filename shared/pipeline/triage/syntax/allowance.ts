/**
 * How much one review may parse. The limit on characters gives the same result on every run. The limit on time is a
 * backstop for texts that are built to be slow.
 */
export class Allowance {
  private chars: number;
  private milliseconds: number;

  constructor(limits: { chars: number; milliseconds: number }) {
    this.chars = limits.chars;
    this.milliseconds = limits.milliseconds;
  }

  get isSpent(): boolean {
    return this.chars <= 0 || this.milliseconds <= 0;
  }

  async spend<Result>(text: string, parse: (text: string) => Promise<Result>): Promise<Result | 'gave up'> {
    if (this.isSpent) return 'gave up';
    const started = performance.now();
    const result = await parse(text.replace(/^\uFEFF/, ''));
    this.chars -= text.length;
    this.milliseconds -= performance.now() - started;
    return result;
  }
}
