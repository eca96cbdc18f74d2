import type { Snapshot } from '../../../core/snapshot';

export interface IgnoredRequest {
  /** The starting tree, whose `.worktreeinclude` names files to save. */
  base: Snapshot;
  /** Globs of more files to save, as in `worktree.copy`. */
  copy: string[];
  /** Saves every other ignored file too, except build output and caches. */
  all: boolean;
}

/**
 * The part of a workspace that a proof uses: clean checkouts of its snapshots, and the trees that mix two of them.
 * checkout/through-workspace.ts turns these calls back into a `Checkout` and `Trees`.
 */
export interface Checkouts {
  /** Opens a checkout, which is held until its `close` is called. Its `handle` names it in further calls. */
  openCheckout(request: CheckoutRequest, signal: AbortSignal): Promise<OpenedCheckout>;
  callCheckout(handle: number, method: string, args: unknown[]): Promise<unknown>;
  callTrees(method: string, args: unknown[]): Promise<unknown>;
}

export interface CheckoutRequest {
  /** The starting tree. Its `.worktreeinclude` counts, so that the work under test cannot ask for the owner's files. */
  base: Snapshot;
  /** With `learnsHosts`, the install may reach any host, and later commands may reach those that it did. */
  install?: { command: string; timeoutSeconds?: number; learnsHosts?: boolean };
  /** See `Command.hosts`. They are allowed to every command. */
  hosts?: string[];
  /** Globs of more ignored files to copy from the owner's folder, as in `worktree.copy`. */
  copy?: string[];
  /**
   * Takes ignored files and virtual environments only from the copy that `Workspace.saveIgnored` made for this snapshot
   * store, and not from the owner's folder. `copy` then has no effect.
   */
  ignored?: 'saved';
  /** Opens no checkout, but the work tree itself, with only the methods of `OpenFolder`. */
  inFolder?: boolean;
  /** Variables to add to every command's environment. */
  env?: Record<string, string>;
  /** As in `Command`. */
  allowWrite?: string[];
  /** The names of the owner's credentials that every command gets. */
  allowSecrets?: string[];
  /** With `auto`, commands run unconfined where there is no sandbox. `Checkout.sandbox` then says why. */
  sandbox: 'auto' | 'off' | 'required';
}

export interface OpenedCheckout {
  handle: number;
  root: string;
  scratch: string;
  sandbox: { name: string } | { missing: string };
}
