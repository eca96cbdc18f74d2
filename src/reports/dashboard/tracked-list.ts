import type { ListChange } from './state';

/** A list that tracks which of its items have changed since they were last sent to the webview. */
export class TrackedList<Item> {
  readonly items: Item[] = [];
  private readonly unsent = new Set<number>();
  private sentLength = 0;

  /** Appends an item and returns its index. */
  add(item: Item): number {
    this.unsent.add(this.items.length);
    return this.items.push(item) - 1;
  }

  update(index: number | undefined, change: Partial<Item>): void {
    const item = index === undefined ? undefined : this.items[index];
    if (index === undefined || !item) return;
    this.items[index] = { ...item, ...change };
    this.unsent.add(index);
  }

  /** Replaces the contents, marking only the items that differ. Meant for short lists that are recomputed each time. */
  replace(items: Item[]): void {
    for (const [index, item] of items.entries()) {
      if (JSON.stringify(item) === JSON.stringify(this.items[index])) continue;
      this.items[index] = item;
      this.unsent.add(index);
    }
    this.items.length = items.length;
  }

  /** Returns the changes since the last call, or undefined if there are none. */
  drain(): ListChange<Item> | undefined {
    const { length } = this.items;
    if (this.unsent.size === 0 && length === this.sentLength) return undefined;
    const indexes = [...this.unsent].filter((index) => index < length);
    this.unsent.clear();
    this.sentLength = length;
    return { length, items: indexes.map((index) => [index, this.items[index] as Item]) };
  }
}
