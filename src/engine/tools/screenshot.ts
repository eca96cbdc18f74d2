import { omittedImageLabel } from '../../core/image';
import { imageOf } from '../../core/image-file';
import { messageOf } from '../../lib/user-error';
import type { ToolResult } from '../agent/tool';
import { hasMaskedText } from '../secret-lines';
import type { ToolContext } from './tool-context';

/** Adds the screenshot that is stored with a piece of evidence to a tool's result, if there is one. */
export function withScreenshot(text: string, evidence: string, context: ToolContext): ToolResult {
  const name = `${evidence}.png`;
  const bytes = context.screenshotOf(evidence);
  if (!bytes) return text;
  if (hasMaskedText(context.outputOf(evidence)))
    return `${text}\n${omittedImageLabel(name, 'the page shows a secret')}`;
  try {
    return { text, images: [imageOf(name, bytes)] };
  } catch (error) {
    return `${text}\n[${messageOf(error)}]`;
  }
}
