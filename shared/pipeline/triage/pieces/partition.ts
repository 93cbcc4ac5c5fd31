export interface Partitioning<Item> {
  /** Each group's sum stays within each limit, unless one item alone passes it. */
  limits: Array<{ measure: (item: Item) => number; max: number }>;
  /** How good a place the start of this item is for a cut. Higher is better. */
  scoreCut: (item: Item, previous: Item) => number;
}

/** Cuts a list into consecutive groups, each at the best place in the later half of what fits. */
export function partition<Item>(items: Item[], { limits, scoreCut }: Partitioning<Item>): Item[][] {
  const groups: Item[][] = [];
  for (let start = 0; start < items.length; ) {
    const end = Math.min(...limits.map((limit) => endOfFit(items, start, limit)));
    let cut = end;
    let best = Number.NEGATIVE_INFINITY;
    for (let index = end; end < items.length && index >= (start + end) / 2; index--) {
      const score = scoreCut(items[index] as Item, items[index - 1] as Item);
      if (score > best) [cut, best] = [index, score];
    }
    groups.push(items.slice(start, cut));
    start = cut;
  }
  return groups;
}

function endOfFit<Item>(items: Item[], start: number, { measure, max }: Partitioning<Item>['limits'][number]): number {
  let sum = 0;
  for (let end = start; end < items.length; end++) {
    sum += measure(items[end] as Item);
    if (sum > max) return Math.max(end, start + 1);
  }
  return items.length;
}
