import type { Amendment } from '../features/planning/schema/events';
import type { Role } from './conversation';
import type { Failure } from './evidence';
import type { RaisedFinding } from './raised-finding';

export type Question = { seq: number } & (
  | { kind: 'plan' }
  | { kind: 'clarification'; text: string; assumption: string }
  | { kind: 'review'; slice: string }
  | { kind: 'exception'; paths: string[]; text: string }
  | { kind: 'command'; by: Role; command: string; prefixes: string[] }
  | { kind: 'strays'; paths: string[] }
  | { kind: 'objections'; failures: Failure[] }
  | { kind: 'reversal'; earlier: RaisedFinding; later: RaisedFinding }
  | ({ kind: 'amendment' } & Amendment)
);
