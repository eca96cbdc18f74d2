import * as z from 'zod';
import { toolFor } from '../../../../engine/agent/tool';
import { showEvidence } from '../../../../engine/tools/show-evidence';
import type { ProbeContext } from './probe-context';

export const http = toolFor<ProbeContext>()({
  name: 'http',
  description: 'Send one request to a service on this machine. A redirect is not followed, and no cookie is kept.',
  input: z.object({
    method: z.string().trim().toUpperCase().default('GET'),
    url: z.string().trim().min(1),
    headers: z.array(z.string()).default([]).describe('Each as "Name: value"'),
    body: z.string().optional().describe('Sent as JSON if it is JSON'),
  }),
  subject: ({ method, url }) => `${method} ${url}`,
  async run({ headers: lines, ...request }, context, signal) {
    const given = lines.map((line) => /^([^:]*):?(.*)$/s.exec(line)?.slice(1) ?? []);
    const headers = {
      ...(/^\s*[[{]/.test(request.body ?? '') && { 'content-type': 'application/json' }),
      ...Object.fromEntries(given.map(([name = '', value = '']) => [name.trim().toLowerCase(), value.trim()])),
    };
    const evidence = await context.request({ ...request, headers }, signal);
    return showEvidence(evidence, context.outputOf(evidence.id), context.resultLimit);
  },
});
