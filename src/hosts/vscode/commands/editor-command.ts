import type { PaletteEntry } from '../../../core/command-declaration';
import type { Longhaul } from '../longhaul';

/** A menu passes whatever it was opened on, so `run` must check its argument. */
type Run = (longhaul: Longhaul, argument: unknown, selection: unknown) => Promise<void> | void;

/** A command without a title is left out of package.json, so only rows and buttons can run it. */
export type EditorCommand = { run: Run } & (PaletteEntry | { [Key in keyof PaletteEntry]?: never });

/** Editor commands by id, without `longhaul.`. Run `npm run manifest` after changing a table of them. */
export type EditorCommands = Record<string, EditorCommand>;
