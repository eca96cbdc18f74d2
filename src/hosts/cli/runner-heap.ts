import { setFlagsFromString } from 'node:v8';

// V8 lets the space for new objects grow to 32 MiB, which suits a short, busy command. A runner mostly waits, for
// hours, and is smaller by 15 MiB without that. Loading the program makes it grow, so this file must be imported first.
if (['run', 'resume', 'runner'].includes(process.argv[2] ?? '')) setFlagsFromString('--semi-space-growth-factor=1');
