import type { Drafts } from '../ui/drafts';
import { type Choices, readChoices } from './choices';

/** The choices for a repository's next mission. Each change is stored at once, so that Escape loses nothing. */
export class ChoicesDraft {
  private readonly name: string;

  /** `once` overrides the saved choices for this start only, unless the owner changes them. */
  constructor(
    private readonly drafts: Drafts,
    readonly root: string,
    private once: Partial<Choices> = {},
  ) {
    this.name = `choices ${root}`;
  }

  get choices(): Choices {
    return { ...readChoices(this.drafts.get(this.name)), ...this.once };
  }

  change(change: Partial<Choices>): void {
    this.once = { ...this.once, ...change };
    this.drafts.set(this.name, JSON.stringify({ ...readChoices(this.drafts.get(this.name)), ...change }));
  }
}
