import type { ChatError } from '../../../core/models/bridge';
import { classify } from '../classify';
import { type Endpoint, quote } from '../endpoint';
import { Failure, type FailureKind } from '../failure';
import { readProviderError } from '../provider-error';

/**
 * Classifies an error from VS Code, which has no HTTP status. Copilot names its own errors, and passes its service's
 * errors on as text.
 */
export function editorFailure({ name, code, message }: ChatError, endpoint: Endpoint): Failure {
  const { model } = endpoint;
  const said = quote(message, endpoint);
  const failure = (kind: FailureKind, sentence: string): Failure =>
    new Failure(kind, `${sentence} (${said})`, { said });
  if (name === 'ChatQuotaExceeded' || /quota[ _]exceeded|have no quota/i.test(message))
    return failure('quota', `The quota for "${model}" in VS Code is used up: add more, or wait until it is renewed.`);
  if (name === 'ChatRateLimited' || code === 'Blocked')
    return new Failure('throttled', `The service is limiting requests. (${said})`, {
      said,
      retryAfterSeconds: readProviderError(message, 429).retryAfterSeconds,
    });
  if (code === 'NoPermissions') {
    const sentence = `VS Code has not allowed Longhaul to use "${model}": run "Longhaul: Set Up Model", and allow it.`;
    return new Failure('configuration', sentence, { fault: 'consent' });
  }
  if (code === 'NotFound') return failure('disconnected', `VS Code no longer offers "${model}".`);
  if (/exceeds (the )?token limit|token count of \d+ exceeds/i.test(message))
    return failure('overflow', `The conversation is too long for "${model}".`);
  if (/response got filtered/i.test(message))
    return failure('filtered', "The provider's moderation refused the request.");
  const [, status, body = message] = /Request Failed: (\d{3}) (.*)/is.exec(message) ?? [];
  if (status === '401') return failure('configuration', `Sign in again to the provider of "${model}" in VS Code.`);
  const classified = classify(readProviderError(body, status ? Number(status) : undefined), endpoint);
  if (classified.kind !== 'configuration' && !/model_not_supported|model is not supported/i.test(message))
    return classified;
  // The advice from `classify` is about API keys and URLs, which do not apply to VS Code's models.
  const sentence = `VS Code cannot use "${model}" for Longhaul: enable it for your account, or choose another. (${said})`;
  return new Failure('configuration', sentence, {
    fault: classified.details.fault === 'tools' ? 'tools' : 'model',
    said,
  });
}
