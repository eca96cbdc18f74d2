import { createHash } from 'node:crypto';

const MAX_REMEMBERED = 10_000;

/** Caches token counts by text. A conversation only grows, so each request has few texts that are new. */
export class TokenCounts {
  private readonly known = new Map<string, number>();

  /** Returns the total tokens of `texts`, or zero if the model cannot count them. */
  async sum(model: string, texts: string[], count: (text: string) => PromiseLike<number>): Promise<number> {
    if (this.known.size > MAX_REMEMBERED) this.known.clear();
    let sum = 0;
    try {
      for (const text of texts.filter(Boolean)) {
        const key = createHash('sha256').update(model).update(text).digest('base64');
        const tokens = this.known.get(key) ?? (await count(text));
        this.known.set(key, tokens);
        sum += tokens;
      }
    } catch {
      return 0;
    }
    return Math.ceil(sum) || 0;
  }
}
