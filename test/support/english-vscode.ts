import Module from 'node:module';
import { english } from '../../src/lib/text';

// Import this first to use the trees' rows outside VS Code. All that they ask of it is their texts.
const load = Module._load;
Module._load = (name, ...rest) => (name === 'vscode' ? { l10n: { t: english } } : load(name, ...rest));
