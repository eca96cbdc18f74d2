import type { Role } from '../../../core/conversation';

export type ScopeQuestion =
  /** Development asks to change paths that the scope does not allow. `text` is its reason. */
  | { kind: 'exception'; paths: string[]; text: string }
  /** Development asks that commands may reach hosts that the sandbox refuses. `text` is its reason. */
  | { kind: 'hosts'; hosts: string[]; text: string }
  /** An agent asks to run a command. `prefixes` are what "always allow" would cover. */
  | { kind: 'command'; by: Role; command: string; prefixes: string[] }
  /** Out-of-scope changes are still in the tree when the gate is due. */
  | { kind: 'strays'; paths: string[] };
