import type { Finding, Validator } from './evidence';

/** `blocks`: a command showed it in the mission's own diff. `doubt`: none did. `backlog`: it is not the mission's. */
export interface RaisedFinding extends Finding {
  id: string;
  by: Validator | 'inspection' | 'editor' | 'patrol';
  /** The slice or validation that it came from. */
  source: string;
  weight: 'blocks' | 'doubt' | 'backlog';
  /** `sent`: Development has been told. */
  state: 'new' | 'sent' | 'closed';
  /** What Development said when it next handed off. */
  answer?: string;
  /** The owner has settled a quarrel between this finding and another. */
  ruled?: boolean;
}
