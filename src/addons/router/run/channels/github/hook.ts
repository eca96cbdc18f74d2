import { createHmac } from 'node:crypto';
import * as z from 'zod';
import { type Hook, parseJson, timingSafeEquals } from '../listener';
import type { RepositoryEvents } from './events';
import { Comment, Issue, Label, Login, Pull, Review, Run } from './schemas';

const Envelope = z.object({ action: z.string().optional(), repository: z.object({ full_name: z.string() }).nullish() });

export function githubHook(secret: string, eventsOf: (repository: string) => RepositoryEvents | undefined): Hook {
  return {
    isAuthentic: ({ header, body }) =>
      timingSafeEquals(
        header('x-hub-signature-256'),
        `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
      ),
    async take({ header, body }) {
      // GitHub sends form-encoded webhooks by default.
      const isForm = header('content-type').startsWith('application/x-www-form-urlencoded');
      const json = isForm ? (new URLSearchParams(body.toString()).get('payload') ?? '') : body;
      const { action, repository } = parseJson(json, Envelope);
      const events = repository && eventsOf(repository.full_name);
      if (events) await take(events, `${header('x-github-event')}.${action}`, json);
    },
  };
}

async function take(events: RepositoryEvents, type: string, json: Buffer | string): Promise<void> {
  switch (type) {
    case 'issues.opened':
      return events.opened(parseJson(json, z.object({ issue: Issue })).issue);
    case 'issues.labeled': {
      const { issue, label, sender } = parseJson(json, z.object({ issue: Issue, label: Label, sender: Login }));
      return events.labelled(issue, label.name, sender, issue.updated_at);
    }
    case 'issue_comment.created': {
      const { comment, issue } = parseJson(json, z.object({ comment: Comment, issue: Issue }));
      return events.commented(comment, issue);
    }
    case 'pull_request_review.submitted': {
      const { review, pull_request } = parseJson(json, z.object({ review: Review, pull_request: Pull }));
      return events.reviewed(review, pull_request);
    }
    case 'workflow_run.completed':
      return events.ran(parseJson(json, z.object({ workflow_run: Run })).workflow_run);
  }
}
