import { config } from 'zod/v4/core';

// Zod would generate code for each schema that is used, most of them once. This must run before any schema is made.
config({ jitless: true });
